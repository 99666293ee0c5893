; Vectors, wide integers and aggregates.

declare void @use(...) memory(inaccessiblemem: readwrite) nounwind willreturn

; RUN licm: +hoist-speculated
define void @uniform_divisor(<2 x i32> %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = sdiv <2 x i32> %a, splat (i32 3)
  call void (...) @use(<2 x i32> %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: -hoist-speculated
define void @zero_lane(<2 x i32> %a, i128 %w, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = udiv <2 x i32> %a, <i32 3, i32 0>
  %x = sdiv i128 %w, -1
  call void (...) @use(<2 x i32> %v, i128 %x)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A scalable access has no known end.
; RUN licm: -hoist-load-speculated
define void @scalable_load(ptr dereferenceable(16) align 16 %p, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = load <vscale x 4 x i32>, ptr %p
  %x = extractelement <vscale x 4 x i32> %v, i32 %i
  call void (...) @use(i32 %x)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +read-is-clobbered -hoist-load
define void @scalable_store(ptr %p, <vscale x 4 x i32> %a) {
entry:
  %q = getelementptr i8, ptr %p, i64 16
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %b = insertelement <vscale x 4 x i32> %a, i32 %i, i32 0
  store <vscale x 4 x i32> %b, ptr %p
  %v = load i32, ptr %q
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +read-is-clobbered -hoist-load
define void @scatter(ptr noalias %p, <2 x i32> %a) {
entry:
  %lanes = getelementptr i32, ptr %p, <2 x i64> <i64 0, i64 1>
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %b = insertelement <2 x i32> %a, i32 %i, i32 0
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %b, <2 x ptr> align 4 %lanes, <2 x i1> splat (i1 true))
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN cleanup: -reuse-twin -fold-identity -fold-constant -fold-branch
define void @unlike({ i32, i32 } %s, <2 x i32> %v, i32 %a, i128 %w) {
entry:
  %first = extractvalue { i32, i32 } %s, 0
  %second = extractvalue { i32, i32 } %s, 1
  %swapped = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %doubled = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 1>
  %small = call range(i32 0, 4) i32 @llvm.ctpop.i32(i32 %a)
  %any = call i32 @llvm.ctpop.i32(i32 %a)
  %high = add i128 %w, 18446744073709551616
  %carry = add i128 18446744073709551615, 1
  call void (...) @use(i32 %first, i32 %second, <2 x i32> %swapped, <2 x i32> %doubled, i32 %small, i32 %any, i128 %high, i128 %carry)
  ret void
}

; RUN cleanup: +reuse-twin
define void @alike({ i32, i32 } %s) {
entry:
  %once = extractvalue { i32, i32 } %s, 1
  %twice = extractvalue { i32, i32 } %s, 1
  call void (...) @use(i32 %once, i32 %twice)
  ret void
}

; RUN cleanup: +fold-branch has "ret i32 2"
define i32 @wide_switch() {
entry:
  switch i128 18446744073709551616, label %other [ i128 0, label %zero ]

zero:
  ret i32 1

other:
  ret i32 2
}
