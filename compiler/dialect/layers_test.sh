#!/bin/sh
# layers_test.sh FILE...
# Fails if the folders of compiler/dialect include each other in a cycle. NAME_ops.h counts as a part of NAME/.
set -eu

# A line "FOLDER INCLUDED" for each include.
edges=$(grep -H '^#include "compiler/dialect/' "$@" |
  sed -nE 's,^.*dialect/([^/:]+)/[^/:]+:#include "compiler/dialect/([^/]+)(/.*|_ops\.h)".*,\1 \2,p' | sort -u)
[ -n "$edges" ]

# Some versions of tsort report a cycle and still succeed.
cycles=$(echo "$edges" | tsort 2>&1 >/dev/null) || true
[ -z "$cycles" ] || {
  echo "the dialects include each other:"
  echo "$cycles"
  exit 1
}
