; Rotation, preheaders, dedicated exits and LCSSA.

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @vote(i32) memory(none) nounwind willreturn convergent

; Rotation makes the body certain to run.
; RUN loop-rotate: +rotate-loop has "icmp ult i32 0, %last"
; RUN licm: -hoist-load
; RUN loop-rotate,licm: +hoist-load
define i32 @top_test(ptr %p, i32 %n) {
entry:
  %last = and i32 %n, 7
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  call void @use(i32 %i)
  %more = icmp ult i32 %i, %last
  br i1 %more, label %body, label %exit

body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  br label %loop

exit:
  ret i32 %i
}

; A convergent call cannot be copied.
; RUN loop-rotate: +rotate-cannot-copy -rotate-loop
define i32 @convergent(ptr %p, i32 %n) {
entry:
  %last = and i32 %n, 7
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %w = call i32 @vote(i32 %i)
  %more = icmp ult i32 %i, %last
  br i1 %more, label %body, label %exit

body:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  br label %loop

exit:
  ret i32 %i
}

; This loop is rotated already.
; RUN loop-rotate: +rotate-bottom-test -rotate-loop
define void @bottom_test() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @use(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; The exit is in the middle.
; RUN loop-rotate: +rotate-no-top-test -rotate-loop
define void @middle_test() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %test

test:
  %more = icmp ult i32 %i, 5
  br i1 %more, label %latch, label %exit

latch:
  %i.next = add i32 %i, 1
  br label %loop

exit:
  ret void
}

; Two ways in, and an exit that is reached from outside too.
; RUN loop-form: has "loop.preheader:" has "join.exit:"
define i32 @shared(i1 %c, i1 %d) {
entry:
  br i1 %c, label %loop, label %side

side:
  br i1 %d, label %loop, label %join

loop:
  %i = phi i32 [ 0, %entry ], [ 2, %side ], [ %i.next, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %join

join:
  %r = phi i32 [ 0, %side ], [ %i.next, %loop ]
  %s = add i32 %r, 1
  br label %done

done:
  ret i32 %s
}

; A value crosses each level through a phi.
; RUN loop-form: has "%j.lcssa = phi i32 [ %j, %inner ]" has "[ %j.lcssa, %latch ]"
define i32 @closed() {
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
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %j
}
