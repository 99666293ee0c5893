#!/usr/bin/env bash
# The README's example prints what it is shown to print. A change to the generator can outdate it.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

awk '/^```/ { inside = /console/; next } inside && $0 != "..."' "$TESTS/../README.md" >transcript
same "$(grep -c '^\$ loopfuzz ' transcript)" 3

# Only the campaign exits with 1, for its new finding.
status=1
while read -r line <&3; do
    if [[ $line == '$ loopfuzz '* ]]; then
        mapfile -t words < <(xargs -n 1 printf '%s\n' <<<"${line%%#*}")
        expect "$status" loopfuzz "${words[@]:2}"
        status=0
    else
        has err "$line"
    fi
done 3<transcript
expect 1 sh bug/reproduce.sh
