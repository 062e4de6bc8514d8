#!/bin/sh
# evolution_test.sh OPGEN
# An op that gains an operand keeps its builder as it is, and a new op gets none.
set -eu
work=${TEST_TMPDIR:?}
cat >"$work/index.ops" <<'END'
dialect index
type index
op index.add
  doc     Adds.
  in      carry: index?, lhs: index, rhs: index
  out     result: index
op index.novelty
  doc     Is new.
  out     result: index
END
"$1" api "$work" /dev/null "$work/index.ops"
grep -F 'irc_value *irc_build_index_add(irc_value *lhs, irc_value *rhs);' "$work/irc.h"
# It gives `lhs` as the second group.
grep 'IRC_GIVEN_VALUES, 1, .*&lhs' "$work/builders.c"
[ "$(grep -c novelty "$work/irc.h")" = 0 ]
