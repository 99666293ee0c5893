#!/usr/bin/env bash
# `check --after` reports every wrong transformation and no right one, on each target alone.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

for before in "$TESTS"/cases/pairs/*.before.ll; do
    wanted=0
    [[ $(basename "$before") == right-* ]] || wanted=1
    for target in riscv64 x86_64; do
        expect "$wanted" loopfuzz check "$before" --after "${before%.before.ll}.after.ll" \
            --target "$target"
    done
done

# A file that cannot stand for the optimizer's output is bad input, not a finding.
echo 'define i32 @f(i32 %x) { ret i32 %x }' >before.ll
echo 'define i32 @g(i32 %x) { ret i32 %x }' >renamed.ll
echo 'define i64 @f(i64 %x) { ret i64 %x }' >retyped.ll
printf '%s\n' 'declare i32 @h()' 'define i32 @f(i32 %x) { %r = call i32 @h() ret i32 %r }' >calls.ll
expect 2 loopfuzz check before.ll --after renamed.ll
has err '@f is not defined'
expect 2 loopfuzz check before.ll --after retyped.ll
has err '@f has another type'
expect 2 loopfuzz check before.ll --after calls.ll
has err '@h is a new declaration'
