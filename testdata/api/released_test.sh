#!/bin/sh
# released_test.sh irc.h
# Nothing that was released may change or go. scripts/update-reference adds what is new to released.txt.
set -eu
folder=testdata/api
lost=$("$folder/signatures.sh" "$1" | LC_ALL=C comm -13 - "$folder/released.txt")
[ -n "$lost" ] || exit 0
echo "irc.h no longer has these. For a builder, give its row a \`builder\` field (see opgen/write_api.c)."
echo "$lost"
exit 1
