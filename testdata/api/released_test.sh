#!/bin/sh
# released_test.sh irc.h
# Nothing that was released may change or go. scripts/dev/update-reference adds what is new to released.txt.
set -eu
folder=testdata/api
lost=$("$folder/signatures.sh" "$1" | LC_ALL=C comm -13 - "$folder/released.txt")
[ -n "$lost" ] || exit 0
echo "irc.h no longer has these. A builder needs its op and parts to keep their names and kinds (see opgen/builders.h)."
echo "$lost"
exit 1
