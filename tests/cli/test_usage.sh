#!/usr/bin/env bash
# Help, versions, bad usage, and missing tools.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

expect 0 loopfuzz --version
has out "commit"
expect 2 loopfuzz
expect 0 loopfuzz --help
mapfile -t commands < <(sed -n '/^  loopfuzz /d; s/^  \([a-z]\+\) .*/\1/p' out)
((${#commands[@]} >= 12)) || fail "too few commands: ${commands[*]}"
for command in "${commands[@]}"; do
    expect 0 loopfuzz "$command" --help
    has out "  loopfuzz $command"
    has "$TESTS/../docs/reference/commands.md" "\`$command"
    expect "$([[ $command == replay ]] && echo 125 || echo 2)" loopfuzz "$command" --no-such-option
    has err "--no-such-option"
done

refused() {
    local cause=$1
    shift
    expect 2 loopfuzz "$@"
    has err "$cause"
    same "$(cat out)" ""
}
refused "unknown command 'frobnicate'" frobnicate
refused "needs FILE" check
refused "unexpected 'extra'" run extra
refused "missing argument" run --count
refused "--count: '0'" run --count 0
refused "--count: '12x'" run --count 12x
refused "--seed: '99999999999999999999'" run --seed 99999999999999999999
refused "--time: 'soon'" run --time soon
refused "--jobs: the limit" run --jobs 100000
refused "'4/4' is not I/N" run --seed 1 --shard 4/4
refused "--shard needs --seed" run --count 1 --shard 0/2
refused "'arm' is not a target" run --target riscv64,arm
refused "--gen: 'yarpgen'" run --gen yarpgen
refused "--profile: 'none'" run --profile none
refused "--corpus DIR" run --gen mutate
refused "no fault 'none'" run --inject none
refused "--fast" run --compiler 'builtin --fast'
refused "one --label" run --label a --label b
refused "no campaign to resume" run --resume
refused "loopfuzz.db" list
refused "loopfuzz.db" triage 1 --note x
refused "missing.db" merge missing.db

mkdir empty
expect 3 loopfuzz run --count 1 --qemu-dir empty
has err "qemu-user"
expect 3 loopfuzz run --count 1 --db empty/nowhere/a.db
expect 3 env PATH="$PWD/empty" "$LOOPFUZZ" doctor
has out "package qemu-user"
has out "package csmith"
expect 3 env PATH="$PWD/empty" "$LOOPFUZZ" check "$TESTS/cases/cost/cold-arms.c"
has err "package clang"
[[ ! -e loopfuzz.db ]] || fail "a command that was refused created a database"

expect 0 loopfuzz doctor --json
[[ ! -e platform.info ]] || fail "csmith has left a file"
same "$(jq -c '[.[] | select(.check | startswith("run on")) | .status]' out)" '["ok","ok"]'

to_full_disk() { loopfuzz "$@" >/dev/full; }
expect 3 to_full_disk gen --seed 1
has err "cannot write to standard output"
expect 3 loopfuzz gen --seed 1 -o /dev/full
