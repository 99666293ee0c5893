#!/usr/bin/env bash
# Hits are one finding if they have one cause, whatever the motion and the symptom.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# hit CASE FAULT
hit() {
    expect 1 loopfuzz check "$TESTS/cases/blame/$1.ll" --inject "$2" --disable loop-rotate \
        --target x86_64 --label builtin --db loopfuzz.db
}
findings() { sqlite3 loopfuzz.db 'SELECT hits, title FROM findings ORDER BY id'; }

hit overlap-hoisted alias-ignores-size
hit overlap-promoted alias-ignores-size
hit guarded-division hoist-division
hit division-after-exit hoist-division
# The same cases go wrong in the same way, but for other reasons.
hit overlap-promoted promote-past-reader
hit division-after-exit certain-past-exit
hit conditional-store promote-conditional-store
same "$(findings)" '2|licm misses that two accesses from one base overlap
2|licm hoists a division that the loop never runs
1|licm promotes a cell that something else reads
1|licm takes a division for certain to run, although a branch skips it
1|licm promotes a cell whose store never runs'

# A second bug that breaks the same motion is new, though the first is ignored.
night() { expect "$1" loopfuzz run --inject "$2" --seed 1 --count 400 --target x86_64 --jobs 1 \
    --no-reduce --db nights.db; }
night 1 hoist-write-over-write
expect 0 loopfuzz triage 1 --status ignored --db nights.db
night 0 hoist-write-over-write
night 1 hoist-write-over-write,alias-ignores-size

cat >local.ll <<'END'
define internal void @set(ptr %p) {
  store i32 2, ptr %p
  ret void
}
define i32 @f() {
  %local = alloca i32
  store i32 1, ptr %local
  call void @set(ptr %local)
  %seen = load i32, ptr %local
  ret i32 %seen
}
END
title() { loopfuzz list --db "$1" --json | jq -r '.[].title'; }
expect 1 loopfuzz check local.ll --inject mem2reg-passed-local --target x86_64 --db local.db
same "$(title local.db)" 'mem2reg keeps a local in a register although a call gets its address'

# The hoisted load is the first thing that a callee does.
cat >callee.ll <<'END'
define internal i32 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %all = phi i32 [ 0, %entry ], [ %kept, %latch ]
  %wanted = icmp sgt i32 %i, %n
  br i1 %wanted, label %read, label %latch
read:
  %value = load i32, ptr %p
  %more = add i32 %all, %value
  br label %latch
latch:
  %kept = phi i32 [ %all, %loop ], [ %more, %read ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %kept
}
define i32 @f() {
  %sum = call i32 @sum(ptr null, i32 9)
  ret i32 %sum
}
END
expect 1 loopfuzz check callee.ll --inject hoist-guarded-load --target x86_64 --db callee.db
same "$(title callee.db)" 'licm hoists a load that the loop never runs'

# This llc turns one kind of rotation round. instcombine, which only forms it, is not to blame.
cat >llc <<'END'
#!/bin/bash
for word; do
    [[ $word == *.@(ll|bc) ]] && opt-22 -S "$word" 2>/dev/null >"$word.text" &&
        sed s/llvm.fshl/llvm.fshr/ "$word.text" >"$word"
done
exec llc-22 "$@"
END
chmod +x llc
cat >rotate.ll <<'END'
define i32 @f(i32 %x) {
  %high = shl i32 %x, 3
  %low = lshr i32 %x, 29
  %both = or i32 %high, %low
  ret i32 %both
}
END
expect 1 loopfuzz check rotate.ll --compiler 'opt-22 -passes=sroa,instcombine,gvn | ./llc -O2' \
    --target x86_64 --json --db rotate.db
same "$(jq -r .pass out)" codegen
has out 'after instcombine'
has <(title rotate.db) 'codegen changes the value that is returned, in code with'

# Causes are sought with the vector length at which the run failed. At the shortest, this loop is
# right with its tag or without.
cat >strided.ll <<'END'
@rows = global [48 x [11 x i32]] zeroinitializer
define void @f() {
entry:
  store i32 1, ptr @rows, !tbaa !0
  br label %loop
loop:
  %i = phi i32 [ %next, %loop ], [ 0, %entry ]
  %wide = zext i32 %i to i64
  %row = getelementptr [48 x [11 x i32]], ptr @rows, i64 0, i64 %wide, i64 0
  store i32 0, ptr %row
  %next = add i32 %i, 1
  %done = icmp samesign eq i32 %next, 48
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
END
expect 1 loopfuzz check strided.ll --target riscv64 --db strided.db --compiler \
    'opt-22 -passes=function(indvars,loop-vectorize,loop-reduce) -mattr=+v,+zba,+zvl256b -force-vector-interleave=2'
has <(title strided.db) 'loop-reduce keeps samesign on a comparison, where it does not hold'

# From its own invalid IR this opt goes on to a crash in one run, and to no harm in the next.
cat >opt <<END
#!/bin/bash
[[ " \$* " == *" -passes=sroa "* ]] && grep -qs lshr -- "\$@" || exec opt-22 "\$@"
if [[ " \$* " == *" -verify-each "* ]]; then
    printf '%s\n' 'Instruction does not dominate all uses!' \\
        'LLVM ERROR: Broken function found after pass "SROAPass", compilation aborted!' >&2
    exit 1
fi
[[ -e '$PWD/crashed' ]] || { touch '$PWD/crashed' && kill -SEGV \$\$; }
exec opt-22 "\$@"
END
chmod +x opt
expect 1 loopfuzz check rotate.ll --compiler './opt -passes=sroa | llc-22' --target x86_64 --json
same "$(jq -r .verdict out)" invalid-ir
[[ -e crashed ]] || fail 'it never crashed'

expect 1 loopfuzz check "$TESTS/../docs/reproducers/licm-past-endless-loop.ll" --target x86_64 \
    --compiler 'opt-22 -passes=loop-mssa(licm)' --db endless.db
same "$(title endless.db)" 'licm takes a division for certain to run, although an endless inner loop skips it'

# titled FAULT BODY DECLARATIONS: the title for a loop that runs BODY only if %runs.
titled() {
    cat >guarded.ll <<END
define i64 @f(ptr align 16 dereferenceable(16) %p, i1 %runs, i64 %more) {
entry:
  br label %loop
loop:
  br i1 %runs, label %body, label %exit
body:
  $2
  %again = icmp ult i64 %value, %more
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i64 [ 0, %loop ], [ %value, %body ]
  ret i64 %result
}
${3-}
END
    rm -f guarded.db
    expect 1 loopfuzz check guarded.ll --inject "$1" --disable loop-rotate --target x86_64 --db guarded.db
    title guarded.db
}
same "$(titled hoist-guarded-load '%odd = getelementptr i8, ptr %p, i64 8
    %value = load i64, ptr %odd, align 16')" \
    'licm hoists a load that the loop never runs'
same "$(titled hoist-keeps-noundef '%value = load i64, ptr %p, !range !0, !noundef !{}' '!0 = !{i64 0, i64 1}')" \
    'licm keeps or relies on an attribute that does not hold'
same "$(titled certain-past-exit '%value = call i64 @pure()' 'declare i64 @pure() nounwind memory(none)')" \
    'licm takes a call for certain to run, although a branch skips it'

# gvn-hoist forgets the attributes of any call that it merges, so the operation is no part of the cause.
for operation in bswap bitreverse; do
    sed "s/bswap/$operation/" "$TESTS/../docs/reproducers/gvn-hoist-keeps-range.ll" >merged.ll
    expect 1 loopfuzz check merged.ll --compiler 'opt-22 -passes=gvn-hoist' --target x86_64 --db merged.db
done
same "$(title merged.db)" 'gvn-hoist keeps or relies on an attribute that does not hold'

# Only the attribute makes this minimum unsafe, and only the call before it can skip it.
cat >stopped.ll <<'END'
declare void @may_stop_at(i64) nounwind
define i64 @f(i64 %x) {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @may_stop_at(i64 %sum)
  %least = call noundef range(i64 0, 1) i64 @llvm.umin.i64(i64 %x, i64 1)
  %step = add i64 %least, 1
  %next = add i64 %sum, %step
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}
END
expect 1 loopfuzz check stopped.ll --inject certain-past-call --target x86_64 --db stopped.db
same "$(title stopped.db)" 'licm takes a call for certain to run, although a call that does not return skips it'

# real FILE COMPILER
real() { expect 1 loopfuzz check "$1" --compiler "$2" --target x86_64 --db real.db; }
docs=$TESTS/../docs/reproducers
# It does not matter where the poison comes from.
sed -E 's/br i1 %[a-z_.0-9]+, (label %then)/br i1 poison, \1/' "$docs/licm-hoists-poison-branch.ll" >literal.ll
for file in "$docs/licm-hoists-poison-branch.ll" literal.ll "$TESTS/cases/blame/harmless-dead-tag.ll"; do
    real "$file" 'opt-22 -passes=loop-mssa(licm) -licm-control-flow-hoisting'
done
real "$docs/licm-hoists-hanging-call.ll" 'opt-22 -passes=loop-mssa(licm)'
real "$docs/speculation-keeps-noundef.ll" 'opt-22 -passes=speculative-execution'
same "$(title real.db | sed 's/, in code.*//' | sort)" 'licm adds a branch on a condition that is poison
licm hoists a call that does not return above a side effect
speculative-execution keeps or relies on an attribute that does not hold'

# A branch that was there already is not the pass's, even if its outcome does not matter.
sed -E 's/\bentry\b/0/g; s/\bloop\b/1/g; s/\blatch\b/2/g; s/\bexit\b/3/g' \
    "$TESTS/cases/blame/idle-branch.ll" >numbered.ll
for file in "$TESTS/cases/blame/idle-branch.ll" numbered.ll; do
    expect 1 loopfuzz check "$file" --compiler 'opt-22 -passes=loop-reduce' --target x86_64 --db idle.db
done
same "$(title idle.db | sed 's/, where.*//')" 'loop-reduce keeps samesign on a comparison'

# The caller reads the cell after the call has unwound.
cat >unwound.ll <<'END'
declare void @may_unwind() memory(inaccessiblemem: readwrite)
define void @f(ptr %cell, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr %cell
  call void @may_unwind() willreturn
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
END
expect 1 loopfuzz check unwound.ll --inject promote-past-reader --target x86_64 --db unwound.db
same "$(title unwound.db)" 'licm promotes a cell that is read after a call unwinds'

# A volatile store may be where the program stops.
cat >halted.ll <<'END'
define i32 @f(ptr %device, i32 %x) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = phi i1 [ true, %entry ], [ false, %loop ]
  store volatile i32 1, ptr %device
  %quotient = udiv i32 7, %x
  %next = add i32 %sum, %quotient
  br i1 %i, label %loop, label %exit
exit:
  ret i32 %next
}
END
expect 1 loopfuzz check halted.ll --inject certain-past-call --target x86_64 --db halted.db
same "$(title halted.db)" 'licm takes a division for certain to run, although an instruction that does not return skips it'

# A run that never ends is cut off at any instruction, which is then not the one that stopped it.
cat >stalled.ll <<'END'
define i32 @f(i32 %step, i32 %divisor) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 3
  br i1 %more, label %inner, label %latch
latch:
  %quotient = udiv i32 100, %divisor
  %again = icmp eq i32 %quotient, 0
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %quotient
}
;> input @f
;>   argument 0
;>   argument 0
END
expect 1 loopfuzz check stalled.ll --compiler 'opt-22 -passes=loop-mssa(licm)' --target x86_64 --db stalled.db
same "$(title stalled.db)" 'licm takes a division for certain to run, although an endless inner loop skips it'
expect 0 loopfuzz export 1 stalled --db stalled.db
has stalled/reproduce.sh '(@f: unsupported in C: a run that never ends)'

# A line break in a name does not end the script's comment.
sed 's/@f/@"f\\0Aecho"/' stalled.ll >broken-name.ll
expect 1 loopfuzz check broken-name.ll --compiler 'opt-22 -passes=loop-mssa(licm)' --target x86_64 --db name.db
expect 0 loopfuzz export 1 broken-name --db name.db
has broken-name/reproduce.sh '(@f\necho: unsupported in C:'

# The promoted cell is also read by a copy, but what goes wrong is that its address is poison.
cat >far.ll <<'END'
@cell = global i64 0
@copy = global i64 0
define void @f(i1 %never) {
entry:
  %outside = getelementptr inbounds i8, ptr @cell, i64 4096
  %back = getelementptr i8, ptr %outside, i64 -4096
  br label %loop
loop:
  br i1 %never, label %update, label %latch
update:
  %old = load i64, ptr %back
  store i64 %old, ptr %back
  br label %latch
latch:
  store i64 1, ptr @cell
  call void @llvm.memcpy.p0.p0.i64(ptr @copy, ptr @cell, i64 1, i1 false)
  br i1 %never, label %loop, label %exit
exit:
  ret void
}
;> input @f
;>   argument 0
END
expect 1 loopfuzz check far.ll --compiler 'opt-22 -passes=loop-mssa(licm)' --target x86_64 --db far.db
same "$(title far.db)" 'licm uses an address that its inbounds or nuw makes poison'

# A scheduler that trusts TBAA may reorder such stores, whatever else the program does.
expect 1 loopfuzz check "$TESTS/cases/blame/scheduled-heap.ll" --compiler 'clang-22 -O2' \
    --target riscv64 --db heap.db
same "$(title heap.db)" 'machine-scheduler reorders accesses to heap memory that changes its type'

# So does a pass that merges the stores of two arms.
cat >merged.c <<'END'
#include <stdlib.h>
volatile int never, one = 1;
__attribute__((noinline)) void fill(void *cell, void *same, int first, int x) {
    if (first) {
        *(int *)cell = x;
        *(float *)same = 2.0f;
    } else {
        *(int *)cell = 3;
    }
}
int main(void) {
    void *cell = malloc(4);
    fill(cell, cell, one, never);
    return *(float *)cell != 2.0f;
}
END
expect 1 loopfuzz check merged.c --compiler 'clang-22 -O2' --target x86_64 --db merged-heap.db
same "$(title merged-heap.db)" 'mldst-motion reorders accesses to heap memory that changes its type'

# Each cell's load may stay promoted beside a reader, so only the other's store shows the cause.
cat >two-cells.ll <<'END'
define void @f(ptr %word, i1 %more) {
entry:
  %byte = getelementptr i8, ptr %word, i64 1
  br label %loop
loop:
  %narrow = load i8, ptr %byte
  %narrow.next = add i8 %narrow, 1
  store i8 %narrow.next, ptr %byte
  %wide = load i64, ptr %word
  %wide.next = add i64 %wide, 1024
  store i64 %wide.next, ptr %word
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
END
expect 1 loopfuzz check two-cells.ll --inject alias-ignores-size --target x86_64 --db two-cells.db
same "$(title two-cells.db)" 'licm misses that two accesses from one base overlap'

# Only a second call reads the word, so one call is right with its flags or without.
cat >second-call.ll <<'END'
@word = internal global i64 0
@was_called = internal global i1 false
define i64 @f(i1 %more) {
entry:
  %reads = load i1, ptr @was_called
  store i1 true, ptr @was_called
  %byte = getelementptr i8, ptr @word, i64 1
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %old = load i8, ptr %byte
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %byte
  %wide = load i64, ptr @word
  %seen = select i1 %reads, i64 %wide, i64 0
  %total = add i64 %sum, %seen
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}
;> input @f
;>   argument 0
END
expect 1 loopfuzz check second-call.ll --inject alias-ignores-size --target x86_64 --db second-call.db
has out 'in a call of @f after one of @f'
has <(title second-call.db) 'licm changes the value that is returned'

# The load that passes an endless loop is undefined because its address is poison.
cat >stalled-load.ll <<'END'
@cell = global i32 0
define i32 @f(i32 %step, i64 %index) {
entry:
  %address = getelementptr inbounds i32, ptr @cell, i64 %index
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 3
  br i1 %more, label %inner, label %latch
latch:
  %value = load i32, ptr %address
  %again = icmp ne i32 %value, 0
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %value
}
;> input @f
;>   argument 0
;>   argument 100
END
expect 1 loopfuzz check stalled-load.ll --compiler 'opt-22 -passes=loop-mssa(licm)' --target x86_64 --db stalled.db
same "$(title stalled.db | wc -l)" 1

# An access out of bounds need not trap.
expect 1 loopfuzz check "$docs/vectorize-reads-past-gap.ll" --target x86_64 --db gap.db \
    --compiler 'opt-22 -passes=loop-vectorize -mcpu=x86-64-v3'
has <(title gap.db) 'loop-vectorize makes the program do an invalid operation'

# The pass has not touched the flag that gives the poison.
expect 1 loopfuzz check "$docs/indvars-exit-value-poison.ll" --target x86_64 --db spread.db \
    --compiler 'opt-22 -passes=indvars'
has <(title spread.db) 'indvars uses poison that the original leaves unused'

# A slash in the verifier's message need not be a path's.
expect 1 loopfuzz check "$docs/lcssa-lifetime-phi.ll" --compiler 'opt-22 -passes=lcssa' --target x86_64 --db slash.db
has <(title slash.db) 'llvm.lifetime.start/end can only'

# A stale scope is the cause, though it shows by a `noundef`. A dead load that does overlap the store
# has been deleted, and is not the one that was hoisted.
sed 's/^  %old = /  %unused = load i32, ptr %to\n&/' "$docs/licm-leaves-scope.ll" >dead-load.ll
for file in "$docs/licm-leaves-scope.ll" dead-load.ll; do
    expect 1 loopfuzz check "$file" --compiler 'opt-22 -passes=loop-mssa(licm)' --target x86_64 --db scope.db
done
same "$(title scope.db)" 'licm keeps an alias scope that does not hold'
