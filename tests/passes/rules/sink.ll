; Sinking to the exits.

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @mark(ptr) memory(argmem: write) nounwind willreturn
@g = global i32 1

; A chain sinks at once.
; RUN licm: +sink-to-exits has "mul i32 %i.lcssa, %a"
define i32 @chain(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %m = mul i32 %i, %a
  %r = xor i32 %m, 5
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; A value that the loop needs stays.
; RUN licm: +used-in-loop -sink-to-exits
define i32 @needed(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = mul i32 %i, %a
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %v
}

; A dead user does not hold its operand back.
; RUN licm: +delete-dead +sink-to-exits
define i32 @dead_user(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %r = mul i32 %i, %a
  %dead = add i32 %r, 1
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; An exit that merges two values is split.
; RUN licm: +sink-to-exits lacks "mul i32 %i,"
define i32 @merged(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %m = mul i32 %i, %a
  br i1 %c, label %exit, label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  %r = phi i32 [ %m, %loop ], [ 0, %latch ]
  ret i32 %r
}

; A load sinks past unrelated stores.
; RUN licm: +sink-read
define i32 @reading(ptr noalias %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  store i32 %i, ptr @g
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; It does not sink past one that may change its cell.
; RUN licm: +read-is-clobbered -sink-read
define i32 @overwritten(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  store i32 %i, ptr @g
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; A call that writes stays.
; RUN licm: +has-side-effects -sink-read -sink-to-exits
define i32 @writing(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr i32, ptr %p, i32 %i
  %r = call i32 @mark(ptr %q)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; An address that folds into an access is copied.
; RUN licm: +copy-to-exits
define void @free_address(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %q
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  store i8 2, ptr %q
  ret void
}

; One that needs a multiplication is not.
; RUN licm: +used-in-loop -copy-to-exits
define void @costly_address(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr [3 x i32], ptr %p, i32 %i
  store i8 1, ptr %q
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  store i8 2, ptr %q
  ret void
}

; A chain leaves a nest through its exit phis.
; RUN lnicm: +sink-from-nest has "mul i32 %j.lcssa"
define i32 @from_nest(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %m = mul i32 %j, %a
  %r = xor i32 %m, 5
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; lnicm does not sink to the middle of a nest.
; RUN lnicm: +used-in-loop -sink-from-nest -sink-to-exits
; RUN licm: +sink-to-exits
define i32 @to_middle(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %v = mul i32 %j, %a
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch

latch:
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %v
}

; A one-input phi inside the loop is a user.
; RUN lnicm: +used-in-loop -sink-to-exits -sink-from-nest
define i32 @inner_phi(i32 %a, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %m = mul i32 %i, %a
  br i1 %c, label %early, label %latch

early:
  ret i32 %m

latch:
  %same = phi i32 [ %m, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %same
}
