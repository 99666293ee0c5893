; Attributes, calls of every kind, and the floating-point environment.

declare void @use(...) memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @may_spin(i32) memory(none) nounwind
declare i32 @demanding(i32 noundef) memory(none) nounwind willreturn speculatable
declare i32 @total(i32) memory(none) nounwind willreturn speculatable
declare void @copying(ptr byval(i32)) memory(inaccessiblemem: write) nounwind willreturn
declare void @sets_errno() memory(errnomem: write) nounwind willreturn

; What would be undefined goes, and what only gives poison stays.
; RUN licm: +hoist-load-speculated lacks "noundef" has "!range"
define void @speculated_load(ptr dereferenceable(4) align 4 %p, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = load i32, ptr %p, !noundef !{}, !range !{i32 0, i32 9}
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +hoist-load has "noundef"
define void @certain_load(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %v = load i32, ptr %p, !noundef !{}
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +hoist-speculated lacks "noundef"
define void @speculated_call(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call noundef i32 @total(i32 noundef %a)
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; The callee's own demands cannot be dropped.
; RUN licm: +may-not-run -hoist-speculated
define void @demanding_callee(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call i32 @demanding(i32 %a)
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An indirect call is known by its site.
; RUN licm: +hoist-certain
define void @indirect(ptr %f) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %v = call i32 %f() memory(none) nounwind willreturn
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +call-may-unwind +may-not-run -hoist-load
define void @unknown_indirect(ptr %f, ptr noalias %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  call void %f()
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

; RUN licm: +may-skip-effects -hoist-certain
define void @effect_then_spin(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  call void (...) @use(i32 %i)
  %v = call i32 @may_spin(i32 %a)
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: -may-skip-effects +hoist-certain
define void @spin_then_effect(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %v = call i32 @may_spin(i32 %a)
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +may-not-run -hoist-certain
define void @past_guard(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  %v = udiv i32 1, %a
  call void (...) @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A byval argument is read, whatever the callee does.
; RUN licm: +write-is-read-first -hoist-store
define void @byval_reads(ptr %p, i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %q = getelementptr i32, ptr %p, i32 %i
  call void @copying(ptr byval(i32) %q)
  store i32 %a, ptr %p
  call void (...) @use(ptr %q)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +read-is-clobbered -hoist-load
define void @errno_is_memory(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  call void @sets_errno()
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

; RUN licm: +read-is-clobbered -hoist-load
define void @past_acquire(ptr %p, ptr noalias %lock) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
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

; RUN licm: +hoist-read-only-call
define void @steady_rounding(double %x, ptr %p, i1 %c) strictfp {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v, ptr %p
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +read-is-clobbered -hoist-read-only-call
define void @changing_rounding(double %x, ptr %p, i1 %c) strictfp {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %mode = and i32 %i, 3
  call void @llvm.set.rounding(i32 %mode) strictfp
  %v = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v, ptr %p
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +may-not-run -hoist-read-only-call
define void @assumed_rounding(double %x, ptr %p, i1 %c) strictfp {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  store double %v, ptr %p
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; RUN licm: +reads-and-writes -hoist-read-only-call
define void @strict_exceptions(double %x, ptr %p, i1 %c) strictfp {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %v = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store double %v, ptr %p
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.experimental.guard(i1, ...)
