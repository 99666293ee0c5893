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
# A call that only the second file has is a finding, though.
expect 1 loopfuzz check before.ll --after calls.ll

# The second file reads before the call. That is wrong, unless some promise allows it.
reordered() {
    local load="%x = load i32, ptr %p $3" call="call void @g(ptr %p) $2"
    local head="declare void @g(ptr $1) define i32 @f(ptr noalias %p) {"
    local tail='ret i32 %x } !0 = distinct !{!0} !1 = distinct !{!1, !0} !2 = !{!1}'
    echo "$head $call $load $tail" >before.ll
    echo "$head $load $call $tail" >after.ll
    loopfuzz check before.ll --after after.ll --target x86_64
}
expect 1 reordered '' '' ''
expect 1 reordered 'noundef captures(none)' nounwind ', !noundef !{}'
expect 0 reordered '' 'memory(read) nounwind willreturn' ''
expect 0 reordered readonly 'nounwind willreturn' ''
# A call that may not return guards the load, whatever it does to memory.
expect 1 reordered readonly nounwind ''
expect 1 reordered readonly willreturn ''

# An optimizer knows what cbrt computes, and a model does not.
echo 'declare double @cbrt(double) define double @f() { %r = call double @cbrt(double 8.0) ret double %r }' >before.ll
echo 'define double @f() { ret double 2.0 }' >after.ll
expect 4 loopfuzz check before.ll --after after.ll --target x86_64
has out "the library's @cbrt"

# An inline function may go. One that stays is tested, even if nothing calls it.
inline='define linkonce_odr i8 @g(i8 %x) { ret i8 %x }'
echo "$inline define i8 @f(i8 %x) { %r = call i8 @g(i8 %x) ret i8 %r }" >before.ll
echo 'define i8 @f(i8 %x) { ret i8 %x }' >after.ll
expect 0 loopfuzz check before.ll --after after.ll --target x86_64
echo "${inline/ret i8 %x/ret i8 1}" >>after.ll
expect 1 loopfuzz check before.ll --after after.ll --target x86_64

# Only the first file has a type that its layout moves.
echo 'target datalayout = "e" define ptr @f(ptr %p) { %q = getelementptr {i8, i64}, ptr %p, i64 1 ret ptr %q }' >before.ll
echo 'target datalayout = "e" define ptr @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 12 ret ptr %q }' >after.ll
expect 2 loopfuzz check before.ll --after after.ll --target x86_64
has err 'data layout'

# Without a layout, an alignment that is left out is the least that LLVM might mean.
echo 'define void @f(ptr %p) { store i64 0, ptr %p, align 4 ret void }' >before.ll
echo 'define void @f(ptr %p) { store i64 0, ptr %p ret void }' >after.ll
expect 0 loopfuzz check before.ll --after after.ll --target x86_64
echo 'define void @f(ptr %p) { store i64 0, ptr %p, align 8 ret void }' >after.ll
expect 1 loopfuzz check before.ll --after after.ll --target x86_64
