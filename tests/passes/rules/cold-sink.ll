; Sinking into blocks that rarely run, before selection.

; A chain follows its last link into one arm of many.
; RUN cycle-sink: +sink-to-cold-block
define i32 @one_arm(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %least = select i1 %less, i32 %a, i32 %b
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  switch i32 %i, label %latch [ i32 1, label %arm
                                i32 2, label %other ]

arm:
  br label %latch

other:
  br label %latch

latch:
  %r = phi i32 [ 0, %loop ], [ %least, %arm ], [ 1, %other ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 2
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}

; Neither a freeze nor a load may be repeated, and what every trip needs stays ahead of the loop.
; RUN cycle-sink: -sink-to-cold-block
define i32 @stays(i32 %a, ptr %p) {
entry:
  %frozen = freeze i32 %a
  %loaded = load i32, ptr %p
  %step = or i32 %a, 1
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  switch i32 %i, label %latch [ i32 1, label %arm
                                i32 2, label %other ]

arm:
  br label %latch

other:
  br label %latch

latch:
  %r = phi i32 [ 0, %loop ], [ %frozen, %arm ], [ %loaded, %other ]
  store i32 %i, ptr %p
  %i.next = add i32 %i, %step
  %more = icmp ult i32 %i.next, 2
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %r
}
