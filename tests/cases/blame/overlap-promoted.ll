; A cell, and a load of one of its bytes.
@g = global i64 72623859790382856
@out = global i32 0

define i32 @f(i32 %x, i1 %c) {
entry:
  %part = getelementptr i8, ptr @g, i64 2
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr @g
  %sum = add i32 %v, 65536
  store i32 %sum, ptr @g
  %byte = load volatile i8, ptr %part
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}
