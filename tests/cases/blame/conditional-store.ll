; A store that may never run.
@g = global i64 72623859790382856
@out = global i32 0

define i32 @f(i32 %x, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %write, label %join

write:
  store i32 %i, ptr @g
  br label %join

join:
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}
