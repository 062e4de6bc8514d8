#!/bin/sh
# passes_alone_test.sh IRC
# Every pass, run alone on every file of testdata/, leaves a valid module or refuses the file with a located error.
set -u
irc=$1
log=$(mktemp)
trap 'rm -f "$log"' EXIT

passes=$("$irc" --help | sed -n '/^[Pp]asses/,$s/^  \([a-z][a-z0-9-]*\) .*/\1/p')
runs=0 failures=0
for file in $(find -L testdata -name '*.mlir' | sort); do
  for pass in $passes; do
    runs=$((runs + 1))
    "$irc" "$file" --passes="$pass" --verify-each --emit=mlir >/dev/null 2>"$log" && continue
    [ $? -eq 1 ] && grep -q "^$file:[0-9]*:[0-9]*: error: " "$log" && ! grep -q 'after the pass' "$log" && continue
    failures=$((failures + 1))
    echo "--passes=$pass $file: $(head -n 1 "$log")"
  done
done
echo "$failures of $runs runs failed"
[ "$runs" -gt 0 ] && [ "$failures" -eq 0 ]
