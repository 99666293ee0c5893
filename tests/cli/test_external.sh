#!/usr/bin/env bash
# Campaigns on an external compiler, and on stand-ins that wrap it and misbehave.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

export TMPDIR=$PWD/tmp
mkdir tmp

# With optimization on, it does $MISDEED for a source that matches $TRIGGER.
cat >clang <<'EOF'
#!/bin/bash
[[ " $* " != *" -O0 "* ]] || exec clang-22 "$@"
for word; do
    [[ $last != -o ]] || output=$word
    [[ $word != *.c ]] || ! grep -q -- "$TRIGGER" "$word" || triggered=1
    last=$word
done
[[ $triggered ]] || exec clang-22 "$@"
case $MISDEED in
crash) kill -SEGV $$ ;;
hang) while :; do :; done ;;
sleep) touch "$MARK" && exec sleep 600 ;;
flood) exec yes >&2 ;;
garbage) echo garbage >"$output" ;;
reject) echo 'error: not today' >&2 && exit 1 ;;
change) echo '# rebuilt' >>"$0" && exec clang-22 "$@" ;;
esac
EOF
chmod +x clang
export MISDEED TRIGGER=lf0_ MARK=$PWD/asleep
common=(--seed 1 --jobs 1 --target riscv64 --no-reduce)
stand_in() { rm -f loopfuzz.db && loopfuzz run --compiler './clang -O1' "${common[@]}" "$@"; }
outcome() { jq -c '[.programs, .discards, [.finding_list[].kind]]' out; }

expect 0 loopfuzz run --compiler 'clang-22 -O1' --against 'clang-22 -O1 -mllvm -disable-licm-promotion' \
    --label nightly --revision r1 --count 4 "${common[@]}" --json
same "$(jq -c '[.programs, .against.compared, .remarks["licm.Hoisted"] > 0]' out)" '[4,4,true]'
same "$(loopfuzz sql --csv "SELECT role, revision, length(hash), version LIKE '%22.%'
    FROM builds JOIN campaign_builds ON id = build WHERE compiler = 'nightly'" | tail -1)" tested,r1,16,1

MISDEED=garbage
expect 1 stand_in --count 1 --json
same "$(outcome)" '[1,{},["compiler-crash"]]'
MISDEED=hang
expect 1 stand_in --count 1 --compile-timeout 1s --json
same "$(outcome)" '[1,{},["compiler-hang"]]'
MISDEED=flood
expect 4 stand_in --count 1
has out "1 the compiler floods its output"
MISDEED=change
expect 3 stand_in --count 1
has err "has changed while in use"
same "$(loopfuzz sql --csv 'SELECT state, programs FROM campaigns' | tail -1)" failed,0

# A base that gives no verdict proves nothing.
MISDEED=reject
expect 4 loopfuzz run --against './clang -O1' --count 1 "${common[@]}"
has out "1 the compiler rejects it, with the base"

MISDEED='sleep'
"$LOOPFUZZ" run --compiler './clang -O1' --count 1 "${common[@]}" >summary 2>err &
until [[ -e $MARK ]]; do kill -0 $! && sleep 0.05; done
kill -TERM $!
expect 4 wait $!
has summary interrupted

# One program that crashes the compiler costs no other its verdict. The profile is one that
# meets none of clang's real bugs.
MISDEED=crash TRIGGER=_second
count=0 crashing=0
until ((crashing > 0 && crashing < count)); do
    if [[ $(loopfuzz gen --seed 1 --program $count --profile short-loops --float-model contract) == *@second* ]]; then
        crashing=$((crashing + 1))
    fi
    count=$((count + 1))
done
expect 1 stand_in --count $count --profile short-loops --json
same "$(outcome)$(jq '.finding_list[0].hits' out)" "[$count,{},[\"compiler-crash\"]]$crashing"

same "$(ls -A tmp)" ""
