#!/bin/sh
# run.sh libirc.so libirc_python.so interface.h
# Puts the package together as a wheel has it, and runs its tests with the Python that has Debian's NumPy.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -RL compiler/python/irc_mlir "$work/"
cp -L "$@" "$work/irc_mlir/"

export PYTHONPATH="$work" PYTHONDONTWRITEBYTECODE=1 IRC_CACHE_DIR="$work/cache"
"${PYTHON:-/usr/bin/python3}" -m unittest discover --start-directory compiler/python/tests --pattern '*_test.py'
