#!/usr/bin/env bash
# Campaigns against the clock, on a compiler that spins, sleeps or is only slow.
# shellcheck disable=SC2016 # the stand-in expands $ACT
# shellcheck source=tests/common/lib.sh
source common/lib.sh

cat >clang <<'SCRIPT'
#!/bin/bash
for word; do
    if [[ " $* " != *" -O0 "* && $word == *.c ]] && grep -q lf0_ "$word"; then eval "$ACT"; fi
done
exec clang-22 "$@"
SCRIPT
chmod +x clang
export ACT
common=(--compiler './clang -O1' --seed 1 --jobs 1 --no-reduce --json)
campaign() { rm -f loopfuzz.db && loopfuzz run "${common[@]}" "$@"; }

# The first program is reported before any other is tried, and waits in full on one target only.
ACT='echo >>tries; while :; do :; done'
touch err
"$LOOPFUZZ" run "${common[@]}" --time 1h --compile-timeout 1s >out 2>err &
until grep -q compiler-hang err; do kill -0 $! && sleep 0.05; done
tries=$(wc -l <tries)
kill -TERM $!
wait $! || same $? 1
((tries <= 4)) || fail "$tries compilations hung before the first report"
same "$(loopfuzz list --json | jq -c '.[].targets')" '["riscv64","x86_64"]'

ACT='exec sleep 600'
expect 1 campaign --count 1 --target x86_64 --compile-timeout 1s
same "$(jq -c '.finding_list[] | [.kind, (.title | startswith("deadlock"))]' out)" \
    '["compiler-hang",true]'

# The time is up before the hang is certain. What was cut off is done again on resuming.
expect 4 campaign --time 0.5s --target x86_64
same "$(jq -c '[.programs, .unfinished, .inconclusive]' out)" '[0,1,["no program was judged"]]'
ACT=:
expect 0 loopfuzz run --resume --count 1 --json
same "$(jq -c '[.programs, .unfinished]' out)" '[1,0]'

# A hang after a good start is overdue in five seconds, or thrice the time that was to be expected.
ACT='if [[ -e once ]]; then touch hung && exec sleep 600; fi; touch once'
rm loopfuzz.db
began=$SECONDS
"$LOOPFUZZ" run "${common[@]}" --time 1h --count 2 --target x86_64 >out 2>err &
until [[ -e hung ]]; do kill -0 $! && sleep 0.05; done
taken=$((SECONDS - began + 1))
sleep $((taken > 2 ? 3 * taken : 6))
kill -TERM $!
status=0
wait $! || status=$?
same "$status $(jq .programs out)" '4 1'

# Too slow for the short limit that screens for hangs, but not for the real one.
ACT='(($(ulimit -t) >= 20)) || kill -XCPU $$'
expect 0 campaign --count 1 --target x86_64
same "$(jq -c '[.programs, .discards]' out)" '[1,{}]'
