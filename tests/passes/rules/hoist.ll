; Safe to speculate, or certain to run.

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @may_exit() memory(inaccessiblemem: readwrite) nounwind
declare i32 @may_unwind() memory(none) willreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @total(i32) memory(none) nounwind willreturn speculatable
declare i32 @vote(i32) memory(none) nounwind willreturn convergent
declare void @llvm.assume(i1)

; Flags that held under a guard are dropped.
; RUN licm: +hoist-speculated +operand-varies lacks "nsw"
define void @guarded_promise(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = add nsw i32 %a, 1
  call void @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Flags that always held are kept.
; RUN licm: +hoist-speculated has "nsw"
define void @kept_promise(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = add nsw i32 %a, 1
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A signed division by -1 may overflow.
; RUN licm: +may-not-run -hoist-speculated -hoist-certain
define void @minus_one(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = sdiv i32 %a, -1
  call void @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A speculatable call leaves its guard.
; RUN licm: +hoist-speculated
define void @speculatable(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call i32 @total(i32 %a)
  call void @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A call that is only pure does not.
; RUN licm: +may-not-run -hoist-speculated
define void @only_pure(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  %v = call i32 @pure(i32 %a)
  call void @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Nor does an assumption.
; RUN licm: +may-not-run -hoist-speculated
define void @assumption(i1 %fact, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  call void @llvm.assume(i1 %fact)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A convergent call never moves.
; RUN licm: +convergent-call -hoist-certain
define void @convergent(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = call i32 @vote(i32 %a)
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Nor does one that may unwind.
; RUN licm: +call-may-unwind -hoist-certain
define void @unwinding() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = call i32 @may_unwind()
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; The join of two arms is certain to run.
; RUN licm: +hoist-certain
define void @join(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  call void @use(i32 %i)
  br label %latch

latch:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; What follows a call that may exit is not.
; RUN licm: +may-not-run -hoist-certain
define void @after_call(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @may_exit()
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Nor is what follows an exit.
; RUN licm: +may-not-run -hoist-certain
define void @after_exit(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %exit

then:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; The first trip cannot take this exit.
; RUN licm: +hoist-certain
define void @first_trip_stays(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ult i32 %i, 5
  br i1 %more, label %body, label %exit

body:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

; Here it does.
; RUN licm: -hoist-certain
define void @first_trip_leaves(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 5, %entry ], [ %i.next, %body ]
  %more = icmp ult i32 %i, 5
  br i1 %more, label %body, label %exit

body:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

; A counted inner loop ends.
; RUN licm: +hoist-certain
define void @after_counted_loop(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch

latch:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An even step may miss its bound.
; RUN licm: +may-not-run -hoist-certain
define void @after_endless_loop(i32 %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %j.next = add i32 %j, 2
  %again = icmp ne i32 %j.next, %n
  br i1 %again, label %inner, label %latch

latch:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; No counter exceeds the largest number.
; RUN licm: -hoist-certain
define void @after_inclusive_bound(i32 %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %again = icmp ule i32 %j.next, %n
  br i1 %again, label %inner, label %latch

latch:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Unless it promises not to wrap.
; RUN licm: +hoist-certain
define void @after_promised_counter(i32 %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %j.next = add nuw i32 %j, 1
  %again = icmp ule i32 %j.next, %n
  br i1 %again, label %inner, label %latch

latch:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Neither entry of an irreducible cycle must run, and the cycle may not end.
; RUN licm: -hoist-certain
define void @irreducible(i32 %a, i1 %c, i1 %d) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %left, label %right

left:
  %v = udiv i32 100, %a
  call void @use(i32 %v)
  br label %right

right:
  br i1 %d, label %left, label %latch

latch:
  %w = urem i32 100, %a
  call void @use(i32 %w)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; lnicm leaves what varies in the outer loop where it is.
; RUN licm: +hoist-speculated
; RUN lnicm: -hoist-speculated
define void @middle(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %v = mul i32 %i, %a
  call void @use(i32 %v)
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
