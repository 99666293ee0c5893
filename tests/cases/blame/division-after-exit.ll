; A division that an early exit protects.
@g = global i64 72623859790382856
@out = global i32 0

define i32 @f(i32 %x, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %safe = icmp ne i32 %x, 0
  br i1 %safe, label %divide, label %exit

divide:
  %q = udiv i32 100, %x
  store volatile i32 %q, ptr @out
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}
