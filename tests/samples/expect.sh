#!/bin/sh
# expect.sh STATUS PATTERN COMMAND...
# Passes if the command exits with STATUS and prints a line that matches. With NEEDS_DISPLAY set
# and no display, it skips.
status=$1 pattern=$2
shift 2
[ -z "${NEEDS_DISPLAY:-}" ] || [ -n "${DISPLAY:-}" ] || exit 77
output=$("$@" 2>&1)
seen=$?
printf '%s\n' "$output"
[ "$seen" -eq "$status" ] && printf '%s\n' "$output" | grep -Eq "$pattern"
