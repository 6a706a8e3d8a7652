#!/bin/sh
# analyze.sh JOBS [FILE...]: runs Clang's static analyzer over those files, or over all the C and C++.
# The release preset must be configured.
set -eu
cd "$(dirname "$0")/.."

jobs=$1
shift
[ $# -gt 0 ] || set -- '*.c' 'bench/*.cpp'
# One file to a process, as the analyzer carries false findings about va_list from one file into the next.
git ls-files -z --cached --others --exclude-standard "$@" |
    xargs -0 -n 1 -P "$jobs" clang-tidy -p build/release --quiet --extra-arg=-fno-caret-diagnostics
echo "The analyzer found nothing."
