#!/usr/bin/env bash
# `reduce` with the built-in compiler: sizes, what stays the same, limits and bad input.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

value() { sqlite3 loopfuzz.db "$1"; }

# A wrong result in the IR, one in machine code, and an objection from a checker.
for fault in hoist-volatile-load machine-sink-past-store coalesce-lost-copy; do
    rm -f loopfuzz.db
    for seed in {1..100}; do
        loopfuzz run --inject "$fault" --seed "$seed" --count 30 --jobs 1 --no-reduce &>log || break
    done
    expect 0 loopfuzz show 1 --source
    mv out big.ll
    cp loopfuzz.db copy.db
    expect 0 loopfuzz reduce 1 -o small.ll
    has err 'reduced from'
    (($(value 'SELECT instructions FROM findings WHERE id = 1') <= 20)) || fail "$(cat small.ll)"
    expect 0 loopfuzz show 1 --source
    cmp out small.ll
    expect 0 loopfuzz merge --db copy.db loopfuzz.db
    stored=$(loopfuzz show 1 --db copy.db --json | jq -c '.example | [.transformation, .difference]')

    # It is defined, a good compiler passes it, and the faulty one fails as it did.
    compiler=$(value 'SELECT reduced_command FROM examples WHERE reduced_source IS NOT NULL')
    original=$(value 'SELECT command FROM examples WHERE reduced_source IS NOT NULL')
    expect 0 loopfuzz check small.ll
    expect 1 loopfuzz check big.ll --compiler "$original" --json
    before=$(jq -c '[.verdict, .pass]' out)
    expect 1 loopfuzz check small.ll --compiler "$compiler" --json \
        --target "$(value 'SELECT targets FROM examples WHERE reduced_source IS NOT NULL')"
    same "$(jq -c '[.verdict, .pass]' out)" "$before"
    # What is shown beside the reproducer is about the reproducer.
    same "$(jq -c '.findings[0] | [.transformation, .summary]' out)" "$stored"
done

# A whole program comes down to the one function, and flags that do not matter go.
cat >whole.c <<'END'
#include <stdio.h>
static int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
volatile int trips = 5, divisor = 0;
static int mix(int seed) {
    for (int i = 0; i < 8; i++)
        seed = (seed * 31 + table[i]) % 1009;
    return seed;
}
static int share(int count, int by, int total) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += by ? total / by : table[i];
    return sum;
}
static int middle(int count) { return mix(share(count, divisor, mix(count))); }
int main(void) {
    printf("%d %d\n", mix(7), middle(trips));
    return 0;
}
END
expect 0 loopfuzz reduce whole.c --inject hoist-division --pic --registers 7
has err 'miscompile in licm with builtin --inject=hoist-division on'
same "$(grep -c '^define' out)" 1
has out sdiv
lacks out printf
(($(grep -c '^  ' out) <= 12)) || fail "$(cat out)"

expect 0 loopfuzz reduce whole.c --inject hoist-division -o small.c
expect 1 loopfuzz check small.c --inject hoist-division
expect 0 loopfuzz check small.c

# Out of time, what there is still fails.
expect 0 loopfuzz reduce whole.c --inject hoist-division --time 0.001s -o partial.ll
has err 'out of time; this is the best so far'
expect 1 loopfuzz check partial.ll --inject hoist-division

expect 2 loopfuzz reduce whole.c
has err 'nothing to reduce'
echo 'int main(void) { volatile int zero = 0; return 1 / zero; }' >undefined.c
expect 4 loopfuzz reduce undefined.c
has err 'undefined behaviour'
expect 2 loopfuzz reduce missing.ll
expect 2 loopfuzz reduce 999
has err 'there is no finding 999'
expect 2 loopfuzz reduce 1 --compiler builtin
has err 'its own compiler'
expect 3 loopfuzz reduce 1 -o no/such/folder.ll
