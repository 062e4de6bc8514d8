#!/bin/sh
# evolution_test.sh OPGEN
# An op that gains an operand keeps its builder, and gets a second.
set -eu
work=${TEST_TMPDIR:?}
cat >"$work/toy.ops" <<'END'
dialect toy
type index
op toy.shift
  doc     Shifts.
  in      carry: index?, input: index
  out     result: index
  builder input
END
"$1" api "$work" /dev/null "$work/toy.ops"
grep -F 'irc_value *irc_build_toy_shift(irc_value *input);' "$work/irc.h"
grep -F 'irc_value *irc_build_toy_shift_v2(irc_value *carry, irc_value *input);' "$work/irc.h"
# Both give `input` as the second group.
[ "$(grep -c 'IRC_GIVEN_VALUES, 1, .*&input' "$work/builders.c")" = 2 ]
