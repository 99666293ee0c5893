#!/usr/bin/env bash
# The built-in compiler on IR that the generator does not write.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

functions() { jq -r '[.functions[] | "\(.name) \(.verdict)"] | join(", ")' out; }

for file in "$TESTS"/cases/faults/*.ll; do
    expect 0 loopfuzz check "$file" --target x86_64
    expect 1 loopfuzz check "$file" --target x86_64 --inject "$(basename "$file" .ll)"
    has out '@f: miscompile in licm'
done

# Aggregates and wide bit-fields, as machine code.
expect 0 loopfuzz check "$TESTS/cases/import/structs.c"
has out 'interpreter,baseline,optimized,optimized-ir'

# A function that the back ends refuse is named, and judged as IR. So is its caller, which must not
# get the runtime's function of that name.
cat >mixed.ll <<'END'
define internal i32 @putchar(i32 %d) {
entry:
  %zero = icmp eq i32 %d, 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = phi <2 x i32> [ <i32 1, i32 2>, %entry ], [ %kept, %latch ]
  br i1 %zero, label %latch, label %divide
divide:
  %share = udiv i32 99, %d
  %w = insertelement <2 x i32> %v, i32 %share, i32 1
  br label %latch
latch:
  %kept = phi <2 x i32> [ %v, %loop ], [ %w, %divide ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %kept)
  ret i32 %r
}

define i32 @caller(i32 noundef %d) {
  %r = call i32 @putchar(i32 %d)
  ret i32 %r
}

define i32 @scalar(i32 noundef %x) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %x, %entry ], [ %half, %body ]
  %small = icmp ult i32 %left, 9
  br i1 %small, label %exit, label %body
body:
  %half = lshr i32 %left, 1
  br label %loop
exit:
  ret i32 %left
}
END
expect 0 loopfuzz check mixed.ll
has out '@caller: unsupported: vector type <2 x i32>, in @putchar'
has out 'interpreter,baseline,optimized,optimized-ir'
expect 1 loopfuzz check mixed.ll --inject hoist-division --json
same "$(functions)" 'caller miscompile, scalar ok'
expect 1 loopfuzz check mixed.ll --inject layout-keeps-condition --json
same "$(functions)" 'caller ok, scalar miscompile'
expect 2 loopfuzz compile mixed.ll --target x86_64
has err '@putchar: unsupported: vector type <2 x i32>'

# The same in a whole program.
cat mixed.ll - >whole.ll <<'END'
define i32 @main() {
  %r = call i32 @caller(i32 0)
  ret i32 %r
}
END
expect 0 loopfuzz check whole.ll
has out 'unsupported: vector type <2 x i32>'
expect 1 loopfuzz check whole.ll --inject hoist-division
