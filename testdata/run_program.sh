#!/bin/sh
# run_program.sh IRC NAME.mlir
# Translates, compiles and runs a program in several ways, each of which must print NAME.expected.
# If there is a NAME.c, it is the host, and includes the module's header as "module.h".
# A line `// irc: FLAGS` or `// cc: FLAGS` in the program adds to those commands.
set -eu
irc=$1 program=$2 stem=${2%.mlir}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags_for() { sed -n "s|^// $1: ||p" "$program"; }
host='' no_main=''
if [ -f "$stem.c" ]; then host=$stem.c no_main=--no-main; fi

# check 'IRC FLAGS' 'CC FLAGS'
# shellcheck disable=SC2046,SC2086 # Flags are split on purpose.
check() {
  echo "irc $1; cc $2"
  "$irc" "$program" --verify-each $1 $no_main $(flags_for irc) --header "$work/module.h" -o "$work/module.c"
  "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror $2 $(flags_for cc) -I"$work" "$work/module.c" $host -o "$work/program" -lm
  "$work/program" >"$work/printed"
  sed 's/base@ = 0x[0-9a-f]*/base@ = 0x0/' "$work/printed" | diff "$stem.expected" -
}

check "-O2 --runtime $work" "-O2 $work/irc_rt.c"
check "-O0 --runtime $work" "-O1 -DIRC_PORTABLE $work/irc_rt.c"
check "-O2 --single-file" "-O0 -fsanitize=undefined -fno-sanitize-recover=all"

# What the printer writes, in either form, is the same program.
"$irc" "$program" --emit=mlir -o "$work/custom.mlir"
"$irc" "$work/custom.mlir" --emit=mlir --generic | "$irc" - --emit=mlir --mlir-version=22 | diff "$work/custom.mlir" -
