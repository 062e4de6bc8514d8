#!/bin/sh
set -eu
"$1" --version | grep -q "^irc "
