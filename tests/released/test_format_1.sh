#!/usr/bin/env bash
# Files that release f2edebc wrote open, list and replay as they did then. Never regenerate them.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

released=$TESTS/released/format-1
cp "$released.db" loopfuzz.db
chmod u+w loopfuzz.db

# Later releases may add keys.
lists_as_released() {
    expect 0 loopfuzz list --json
    same "$(jq -S --slurpfile old "$released.list.json" \
        'map(with_entries(select(.key | in($old[0][0]))))' out)" "$(jq -S . "$released.list.json")"
}
lists_as_released

replays=(
    'miscompile in licm on riscv64,x86_64'
    'miscompile in licm on riscv64,x86_64'
    'miscompile in licm on riscv64,x86_64'
    'invalid-ir in lnicm on x86_64'
    'invalid-ir in lnicm on x86_64'
    'compiler-crash in lnicm on x86_64'
    'miscompile in lim on riscv64,x86_64'
    'pessimization in licm on riscv64'
    'missed-hoist in early-machinelicm on riscv64'
)
same "$(jq length "$released.list.json")" ${#replays[@]}
for id in $(seq ${#replays[@]}); do
    expect 0 loopfuzz show "$id"
    has out "$(jq -r ".[$id - 1].title" "$released.list.json")"
    expect 1 loopfuzz replay "$id"
    has out "finding $id: fails: ${replays[id - 1]}:"
done
for id in 1 2 3; do
    expect 0 loopfuzz replay $id --compiler builtin
done
expect 0 loopfuzz report -o report.html
has report.html 'https://example.org/bugs/42'
lists_as_released

expect 0 loopfuzz merge --db merged.db loopfuzz.db
same "$(loopfuzz list --db merged.db --json | jq -c 'map(.hits) | sort')" \
    "$(jq -c 'map(.hits) | sort' "$released.list.json")"

expect 0 loopfuzz check "$released.case.ll" --json
same "$(jq -c '[.verdict, .inputs, .witnesses]' out)" \
    '["ok",4,["interpreter","baseline","optimized","optimized-ir"]]'
