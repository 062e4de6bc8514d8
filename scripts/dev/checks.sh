#!/bin/sh
# What the tests of builds share. It is sourced, with $root set to the checkout, and gives a folder $work.
work=$(mktemp -d)
clean_up() { cd / && chmod -R u+w "$work" && rm -rf "$work"; }
trap clean_up EXIT

fail() { echo "FAILED: $*"; exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log"; fail "$*"; }; }
logged() { grep -q -e "$1" "$work/log" || { cat "$work/log"; fail "the log lacks '$1'"; }; }

# refused MESSAGE COMMAND...
refused() {
  message=$1
  shift
  ! "$@" >"$work/log" 2>&1 || fail "$* succeeded"
  logged "$message"
}

# prints TEXT COMMAND...
prints() {
  wanted=$1
  shift
  [ "$("$@")" = "$wanted" ] || fail "$* does not print $wanted"
}

# new_project FOLDER: enters it. It has scale.mlir, report.mlir, and a main.c that calls both and prints 42.
new_project() {
  echo "  $1"
  mkdir -p "$work/$1" && cd "$work/$1" || exit 1
  cp "${root:?}"/docs/examples/make/*.mlir "$root/docs/examples/make/main.c" .
}

# Turns that project's modules into x/model.mlir and y/model.mlir.
share_a_name() {
  mkdir x y
  mv scale.mlir x/model.mlir
  mv report.mlir y/model.mlir
  sed -i 's|scale.h|x/model.h|; s|report.h|k/y/model.h|' main.c
}

# Gives that project a table.mlir, whose @main reads 42 from its weights, and a main.c that hands them over first.
use_weights() {
  cat >table.mlir <<END
memref.global "private" constant @table : memref<100xi32> = dense<[$(seq -s, 0 99)]>
memref.global @at : memref<index> = dense<42>
func.func @main() {
  %at = memref.get_global @at : memref<index>
  %i = memref.load %at[] : memref<index>
  %table = memref.get_global @table : memref<100xi32>
  %number = memref.load %table[%i] : memref<100xi32>
  vector.print %number : i32
  return
}
END
  printf '%s\n' '#include "table.h"' \
    'int main(int argc, char **argv) { return show_map_weights(argv[argc - 1]) ? 1 : (show(), 0); }' >main.c
}

# triple FILE: edits scale.mlir, or its copy, so that main.c prints 63. File times may be as coarse as a second.
triple() { sleep 1 && sed -i 's/2\.0/3.0/' "$1"; }

# declared_functions HEADER: libirc's, sorted.
declared_functions() {
  grep -v '^#include' "$1" | cc -E -P -x c - | grep -v '^typedef' | grep -o 'irc_[a-z0-9_]*(' | tr -d '(' | sort
}
