#!/usr/bin/env bash
# Campaigns that are stopped, killed, locked out or short of disk space.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

mkdir tmp
export TMPDIR=$PWD/tmp
options=(--seed 3 --jobs 2 --inject hoist-division --json)
outcome() {
    jq -c '[.programs, .discarded, .executions, .digest, .rules, (.finding_list | map(.hits) | sort)]' out
}

# Only a failing test runs out of patience.
await() {
    for _ in {1..3000}; do
        "$@" && return
        sleep 0.02
    done
    fail "waited in vain for: $*"
}
children() { cat "/proc/$1/task/$1/children" 2>/dev/null || true; }
is_gone() { [[ ! -e /proc/$1 ]] || grep -qs ') Z ' "/proc/$1/stat"; }

start() {
    : >err
    "$LOOPFUZZ" run "$@" >out 2>err &
    parent=$!
    await grep -q "ing campaign" err
}
finish() {
    local status=0
    wait "$parent" || status=$?
    [[ " $* " == *" $status "* ]] || fail "status $status, not one of $*: $(cat err)"
}
# Sets `worker` and `qemu` to processes of the running campaign.
find_worker() {
    read -r worker _ <<<"$(children "$parent")"
    [[ -n $worker ]] && read -r qemu _ <<<"$(children "$worker")" && [[ -n $qemu ]]
}
# Fails if the worker has ended meanwhile, as one does after a reduction.
strike_worker() {
    find_worker || return
    kill -KILL "$qemu" 2>/dev/null || true
    kill "-$1" "$worker" 2>/dev/null
}
trap 'kill -KILL $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT

start "${options[@]}"
await grep -q "finding 1" err
for signal in KILL SEGV PROF; do
    await strike_worker $signal
    await is_gone "$worker"
done
await find_worker
kill -KILL "$parent"
finish 137 2>/dev/null
await is_gone "$worker"
await is_gone "$qemu"
same "$(loopfuzz sql --csv 'PRAGMA integrity_check' | tail -1)" ok
expect 0 loopfuzz show 1

for signal in INT TERM; do
    start --resume --json
    await find_worker
    kill -$signal "$parent"
    finish 1
    same "$(jq -r .state out)" interrupted
    if ! is_gone "$worker" || ! is_gone "$qemu"; then fail "SIG$signal left a process"; fi
done

count=$(($(sqlite3 loopfuzz.db 'SELECT max(beyond) FROM progress') + 10))
expect 1 loopfuzz run --resume --count $count --json
resumed=$(outcome)
expect 1 loopfuzz run "${options[@]}" --count $count --db calm.db
same "$resumed" "$(outcome)"
same "$(ls -A tmp)" ""

# A reader holds the database while two campaigns want to write to it.
expect 0 loopfuzz run --count 1 --seed 1 --db shared.db
coproc reader { sqlite3 shared.db; }
echo 'BEGIN; SELECT count(*) FROM campaigns;' >&"${reader[1]}"
read -r _ <&"${reader[0]}"
"$LOOPFUZZ" run --count 7 --seed 1 --db shared.db >/dev/null 2>other &
other=$!
"$LOOPFUZZ" run --count 9 --seed 2 --db shared.db >out 2>err &
parent=$!
await grep -q "waiting for another process" err
echo .quit >&"${reader[1]}"
finish 0
wait $other
same "$(sqlite3 shared.db 'SELECT sum(programs + discarded) FROM campaigns')" 17

# A limit on file size stands for a full disk. It is put on the parent alone, once the worker runs.
start --seed 4 --jobs 1 --db shared.db
await find_worker
prlimit --pid "$parent" --fsize=8192
finish 3
has err "shared.db"
has out "failed"
same "$(sqlite3 shared.db 'PRAGMA integrity_check')" ok
