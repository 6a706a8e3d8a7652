#!/bin/sh
# Holds the examples to the hashes in hashes.txt, with the programs in BIN.
#
#   golden.sh check BIN            fails if a hash differs, or if an example has none
#   golden.sh write BIN            rewrites the hashes
#   golden.sh bundle BIN FOLDER    makes the bundles that the runner plays
set -eu
command=$1
bin=$(cd "$2" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
bundles=$(cd "${3:-$scratch}" && pwd)
cd "$(dirname "$0")/../.."
table=tests/platforms/hashes.txt

# shellcheck disable=SC2086 # here and below, one word for each setting
bundle() {
    [ "$how" = tests ] && steps=0 || steps=$how
    "$bin/platforms-bundler" "$bundles/$name.bundle" "examples/$name" "$steps" $settings
}

# Prints something that ends in the example's hash.
play() {
    case $how in
    program) "$bin/wits-$name" ;;
    tests) bundle && "$bin/platforms-runner" play 1 "$bundles" "$scratch" "$name" ;;
    *) "$bin/wits" run "examples/$name" --steps "$how" ${settings:+$(printf -- '--set=%s ' $settings)} ;;
    esac
}

for folder in examples/*/; do
    grep -q "^$(basename "$folder") " $table && continue
    echo "$folder has no golden hash. Give it a line in $table, with 0 for the hash, and run 'make hashes'." >&2
    exit 1
done

while IFS= read -r line; do
    case $line in '#'* | '') echo "$line" && continue ;; esac
    read -r name _ how settings <<END
$line
END
    if [ "$command" = bundle ]; then
        [ "$how" = program ] || bundle
        continue
    fi
    play >"$scratch/output" </dev/null
    hash=$(tail -n 1 "$scratch/output" | grep -oE '[0-9a-f]{16}$') || { echo "$name gives no hash" >&2 && exit 1; }
    [ "$hash" != 0000000000000000 ] || { echo "$name has no test blocks" >&2 && exit 1; }
    printf '%-13s %s  %s\n' "$name" "$hash" "$how${settings:+ $settings}"
done <$table >"$scratch/table"

[ "$command" != write ] || cp "$scratch/table" $table
[ "$command" = check ] || exit 0

if ! diff $table "$scratch/table"; then
    echo "If these examples were meant to change, run 'make hashes'. Otherwise this build plays them differently." >&2
    exit 1
fi

# Only the other platforms need the runner's matches, so one is played here to keep them working.
read -r name hash how settings <<END
$(grep '^starter ' $table)
END
bundle
for leg in play resume; do
    [ "$("$bin/platforms-runner" $leg 2 "$bundles" "$scratch" "$name")" = "$name $hash" ] && continue
    echo "The runner's '$leg' of $name does not give the hash that 'wits run' does." >&2
    exit 1
done
