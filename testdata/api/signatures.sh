#!/bin/sh
# signatures.sh irc.h
# Prints what programs depend on, one to a line: each function and callback without the names of its parameters, and
# each enumerator. A builder's _at form follows from its plain one.
set -eu
grep -v '^#include' "$1" | ${CC:-cc} -E -P -x c - | grep -v '^#' | tr -s ' \n' ' ' | tr ';{}' '[\n*]' |
  sed -e '/ = /s/,/\n/g' -e '/(/s/\([ *]\)[a-z_0-9]\{1,\}\([,)]\)/\1\2/g' -e 's/ \([,)]\)/\1/g' |
  sed -n -e 's/^ *//' -e 's/ *$//' -e '/^irc_[a-z]* \*irc_build_.*_at(irc_insertion_point/d' -e '/[(=]/p' | LC_ALL=C sort
