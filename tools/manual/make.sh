#!/bin/sh
# Usage: make.sh PROGRAM WRITER.awk OUTPUT. Gives the help of every command to help.awk and the writer.
set -eu
help=$("$1" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:$/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
    help="$help
$("$1" "$command" --help)"
done
printf '%s\n' "$help" | awk -f "$(dirname "$0")/help.awk" -f "$2" >"$3.part"
mv "$3.part" "$3"
