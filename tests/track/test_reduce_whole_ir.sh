#!/usr/bin/env bash
# `reduce` on vectors, exceptions, atomics, attributes and metadata: what the failure needs stays,
# the rest goes, and LLVM accepts the result.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# reduced FILE FAULT MOST: leaves the module, without its models and inputs, in small.txt.
reduced() {
    expect 0 loopfuzz reduce "$1" --inject "$2" --target x86_64 -o small.ll
    sed '/^;/d' small.ll >small.txt
    (($(grep -c '^  ' small.txt) <= $3)) || fail "$(cat small.txt)"
    opt-22 -passes=verify -disable-output small.ll
    expect 0 loopfuzz check small.ll --target x86_64
    expect 1 loopfuzz check small.ll --inject "$2" --target x86_64
}

cat >big.ll <<'END'
@count = global i32 0
@steps = constant [1 x ptr] [ptr @step]

declare void @note(ptr, i32) willreturn
declare i32 @personality(...)

define internal noundef <4 x i32> @step(<4 x i32> noundef %v) nounwind willreturn memory(none) {
  %r = add <4 x i32> %v, splat (i32 3)
  ret <4 x i32> %r
}

define range(i32 0, 256) i32 @f(ptr noundef nonnull align 16 dereferenceable(16) %p, i32 noundef %d, { i8, i128 } %s) mustprogress personality ptr @personality {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  %first = load <4 x i32>, ptr %p, align 16, !tbaa !2, !alias.scope !3
  %wide = extractvalue { i8, i128 } %s, 1
  %frozen = freeze i128 %wide
  %lanes = bitcast i128 %frozen to <4 x i32>
  %zero = icmp eq i32 %d, 0
  %one = insertelement <4 x i32> poison, i32 %d, i32 0
  %divisor = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = phi <4 x i32> [ %first, %entry ], [ %stepped, %latch ]
  br i1 %zero, label %join, label %divide, !prof !6
divide:
  %shares = udiv <4 x i32> %lanes, %divisor
  %mixed = xor <4 x i32> %v, %shares
  br label %join
join:
  %kept = phi <4 x i32> [ %v, %loop ], [ %mixed, %divide ]
  %old = atomicrmw add ptr @count, i32 %i seq_cst
  %pair = cmpxchg ptr @count, i32 1, i32 %old acq_rel monotonic
  invoke void @note(ptr noundef nonnull @count, i32 noundef %i) to label %latch unwind label %pad
latch:
  %callee = load ptr, ptr @steps, !nonnull !{}, !noundef !{}
  %stepped = tail call <4 x i32> %callee(<4 x i32> noundef %kept)
  %next = add nuw nsw i32 %i, 1
  %more = icmp samesign ult i32 %next, 3
  br i1 %more, label %loop, label %exit
pad:
  %caught = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr @count release, align 4
  resume { ptr, i32 } %caught
exit:
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %stepped)
  %r = and i32 %sum, 255
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"lanes", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!6 = !{!"branch_weights", i32 1, i32 9}
END
reduced big.ll hoist-division 10
has small.txt 'udiv <4 x i32>'
lacks out 'run for ever'
for word in invoke personality atomic cmpxchg noundef nonnull 'range(' mustprogress nsw '!'; do
    lacks small.txt "$word"
done

reduced "$TESTS/cases/faults/hoist-keeps-noundef.ll" hoist-keeps-noundef 10
same "$(grep -o noundef small.txt | wc -l)" 1

reduced "$TESTS/cases/faults/hoist-past-unwind.ll" hoist-past-unwind 8
has small.txt willreturn

reduced "$TESTS/cases/faults/hoist-over-rounding-change.ll" hoist-over-rounding-change 10
has small.txt llvm.set.rounding
