#!/usr/bin/env bash
# `merge` counts a program once and names missing shards; `--resume` says when nothing is left.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

campaign() {
    local db=$1
    shift
    loopfuzz run --seed 1 --jobs 1 --target x86_64 --no-reduce --profile guards \
        --inject hoist-division --db "$db.db" "$@" >out 2>err || [[ $? == 1 ]]
}
merged() {
    rm -f all.db
    expect 0 loopfuzz merge --db all.db --json "${@/%/.db}"
}
totals() { jq -c '.[0] | [.programs, .discarded, .hits, .digest]' out; }
missing() { jq -r '.[0].missing_shards // [] | join(" ")' out; }

campaign whole --count 12
campaign again --count 12
campaign short --count 7
for shard in 0 1 2; do
    campaign third$shard --count 12 --shard $shard/3
done
campaign even --count 12 --shard 0/2

merged whole
once=$(totals)
(($(jq '.[0].hits' out) > 0)) || fail "the campaign has no hit"
for parts in 'whole again' 'short whole' 'third0 third1 third2 whole' 'whole even' \
    'even short third0 third1 third2'; do
    read -ra words <<<"$parts"
    merged "${words[@]}"
    same "$(totals) $(missing)" "$once "
done

# Programs 0, 2, 3, 4, 6, 8, 9 and 10.
merged even third0
same "$(jq -c '.[0] | [.programs + .discarded, .digest]' out)" '[8,null]'
merged third0
same "$(missing)" '1/3 2/3'
has err 'seed 1: shard 2/3 is missing'
sqlite3 third1.db "UPDATE campaigns SET state = 'running'"
merged third0 third1 third2
has err 'shard 1/3 is unfinished'

# The same programs under another compiler are other work.
campaign other --count 7 --disable licm
merged short other
same "$(jq '.[0] | .programs + .discarded' out)" 14

campaign short --resume
has err 'nothing is left'
campaign short --resume --count 7
has err 'nothing is left'
campaign short --resume --count 8
lacks err 'nothing is left'
