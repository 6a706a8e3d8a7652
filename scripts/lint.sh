#!/bin/sh
# Checks the layers, and runs clang-format and clang-tidy over all the C and C++, and Prettier, ESLint and tsc over the viewer.
# The release preset must be configured.
set -eu
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

scripts/check-layers.sh
scripts/check-floats.sh
npm run --silent lint
files '*.c' '*.h' '*.cpp' | xargs -0 clang-format --dry-run -Werror
files '*.c' 'bench/*.cpp' | xargs -0 -n 16 -P "${1:-1}" \
    clang-tidy -p build/release --quiet --checks='-clang-analyzer-*' --extra-arg=-fno-caret-diagnostics
echo "Lint is clean."
