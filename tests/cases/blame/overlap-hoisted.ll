; A load, and a store to one of its bytes.
@g = global i64 72623859790382856
@out = global i32 0

define i32 @f(i32 %x, i1 %c) {
entry:
  %part = getelementptr i8, ptr @g, i64 2
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr @g
  store volatile i32 %v, ptr @out
  %byte = trunc i32 %i to i8
  store volatile i8 %byte, ptr %part
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}
