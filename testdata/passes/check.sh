#!/bin/sh
# check.sh IRC [--update]
# Pins what the optimisations do. Run from the top of the checkout; --update rewrites the expected files.
#   NAME.mlir    an input, whose `// irc:` line names the passes; lines that match its `// omit:` are not compared
#   NAME.after   the IR that they must leave
#   bench.txt    the kernels and buffers of each benchmark program
#   order.txt    the optimisations that a compilation runs
# shellcheck disable=SC2317  # Functions are called through pin.
set -u
export LC_ALL=C
irc=$1 mode=${2:-}
here=testdata/passes
actual=$(mktemp)
trap 'rm -f "$actual"' EXIT
count=0 failures=0

# pin EXPECTED COMMAND...: the command must succeed, and print what the file holds.
pin() {
  expected=$1
  shift
  count=$((count + 1))

  if ! "$@" >"$actual"; then
    echo "FAILED to make $expected"
    failures=$((failures + 1))
  elif cmp -s "$expected" "$actual"; then
    return
  elif [ "$mode" = --update ]; then
    cat "$actual" >"$expected"
    echo "updated $expected"
  else
    diff -u "$expected" "$actual"
    failures=$((failures + 1))
  fi
}

after_passes() {
  # shellcheck disable=SC2046  # The flags are separate words.
  ir=$("$irc" "$1" $(sed -n 's|^// irc: ||p' "$1") --verify-each --emit=mlir) || return
  omitted=$(sed -n 's|^// omit: ||p' "$1")
  printf '%s\n' "$ir" | grep -Ev "${omitted:-^$}"
}

# The IR is read when its buffers are final, and still have types. Not every program runs reuse-buffers.
kernels_and_buffers() {
  for program in $(find -L testdata/bench -name '*.mlir' | sort); do
    echo "${program#testdata/bench/}"
    log=$("$irc" "$program" --print-after=lower-io,reuse-buffers 2>&1 >/dev/null) || return
    printf '%s\n' "$log" | awk -f "$here/kernels.awk"
  done
}

passes_run() {
  "$irc" "$@" --time-passes 2>&1 >/dev/null | awk '{ print $3 }'
}

# --passes reaches a pass even if no compilation would, so this is what notices a lost step. It lists only the passes
# that run more often than under -O0, and a new lowering therefore leaves it alone.
optimisations_in_order() {
  for program in bench/stencil bench/feed_forward py/stack; do
    echo "$program.mlir"
    { passes_run "testdata/$program.mlir" -O0 && echo && passes_run "testdata/$program.mlir"; } | awk '
      !NF { optimizes = 1; next }
      !optimizes { extra[$1]--; next }
      { extra[$1]++; order[++n] = $1 }
      END { for (i = 1; i <= n; i++) if (extra[order[i]] > 0) print "  " order[i] }'
  done
}

for input in "$here"/*.mlir; do
  pin "${input%.mlir}.after" after_passes "$input"
done
pin "$here/bench.txt" kernels_and_buffers
pin "$here/order.txt" optimisations_in_order

[ "$failures" -eq 0 ] && echo "$count expected files hold" && exit
echo "$failures of $count expected files differ. If that is intended, run $here/update and review the diff."
exit 1
