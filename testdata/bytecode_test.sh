#!/bin/sh
# bytecode_test.sh IRC
# Each bytecode/NAME.WRITER.mlirbc is NAME.mlir as a release of MLIR or StableHLO wrote it; `-vN` is a version of the
# format. It must print NAME.expected, or for a function with results NAME.summary.
# Damaged copies must be refused, in plain words.
set -eu
irc=$PWD/$1
data=$(cd "$(dirname "$0")/bytecode" && pwd)
cd "$(mktemp -d)"
export CFLAGS=-std=c99 LC_ALL=C

fail() { echo "FAILED: $*"; cat errors; exit 1; }
# refuses FILE WORDS
refuses() {
  status=0
  "$irc" "$1" >/dev/null 2>errors || status=$?
  [ "$status" -eq 1 ] || fail "irc gave $status for $1"
  grep -q -- "$2" errors || fail "the error lacks '$2'"
  grep -q "at byte [0-9]* of $1" errors || fail "the error has no offset"
  ! grep -q '[^ -~]' errors || fail "the error is not plain text"
}

for file in "$data"/*.mlirbc; do
  name=$(basename "$file")
  "$irc" run - <"$file" >printed 2>errors || fail "$name does not run"
  wanted=$data/${name%%.*}.expected
  [ -f "$wanted" ] || wanted=$data/${name%%.*}.summary
  cmp printed "$wanted" || fail "$name prints something else"
done

# A module with nothing but a list of the small floats, to which MLIR 23 gives codes of their own.
floats='tf32, f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E8M0FNU'
"$irc" "$data/floats.23.bin" --emit=mlir 2>errors | grep -qF "[$floats]" || fail "the small floats are misread"

for length in 4 5 9 30 200 700 1100; do
  head -c $length "$data/core.22.mlirbc" >short.mlirbc
  refuses short.mlirbc 'cut short'
done

printf 'ML\357R\017' >newer.mlirbc
refuses newer.mlirbc 'version 7'

# memref.load has one more property in 22 than in 20.
sed 's/MLIR22/MLIR20/' "$data/core.22.mlirbc" >misdated.mlirbc
refuses misdated.mlirbc 'core.mlir:[0-9]*:[0-9]*: error: .* properties'

sed 's/divsi/divsx/' "$data/core.22.mlirbc" >misspelt.mlirbc
refuses misspelt.mlirbc "core.mlir:10:11: error: unknown operation 'arith.divsx'"
