#!/bin/sh
# reference_test.sh OPGEN FILE.ops...
set -eu
opgen=$1
shift
"$opgen" docs "$TEST_TMPDIR" "$@"
diff -r docs/ops "$TEST_TMPDIR" || { echo "docs/ops is out of date: run scripts/dev/update-reference"; exit 1; }
