#!/bin/sh
# Checks that each folder includes only the folders that it may, and calls no maths that varies by platform.
# docs/architecture.md has the reasons.
set -eu
cd "${1:-$(dirname "$0")/..}"

find include src arena bench examples -name '*.[ch]' -exec awk '
BEGIN {
    # Lowest first. A folder of src/ may include itself and those before it.
    count = split("base nav plan lang world trace save sense move space mind team director testing engine", order, " ")
    for (i = 1; i <= count; i++) rank[order[i]] = i
}
function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}
FNR == 1 {
    split(FILENAME, own, "/")
    if (own[1] == "src" && !(own[2] in rank)) refuse("src/" own[2] " is not in the list of layers")
}
/^# *include *"/ {
    split($0, quoted, "\"")
    parts = split(quoted[2], path, "/")
    if (path[1] == "..")
        refuse("an include may not climb out of its folder")
    else if (own[1] != "src" && parts > 1 && path[1] in rank)
        refuse(own[1] "/ may use only the public API")
    else if (own[1] == "src" && path[1] != "wits" && !(path[1] in rank && rank[path[1]] <= rank[own[2]]))
        refuse("src/" own[2] " may not include " quoted[2])
    else if (own[1] == "src" && rank[own[2]] <= rank["nav"] && quoted[2] == "wits/wits.h")
        refuse("src/" own[2] " must be usable without the rest")
}
own[1] ~ /^(src|arena)$/ && /(^|[^a-z_0-9.>])(fminf|fmaxf|sinf|cosf|tanf|asinf|acosf|atanf|atan2f|expf|logf|powf|hypotf)\(/ {
    refuse("this function of the C library gives other bits on other platforms")
}
END { exit failed }' {} +
