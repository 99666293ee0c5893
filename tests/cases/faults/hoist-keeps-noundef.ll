; The local is read only after it has been written. Ahead of the guard it may be undef.

define i32 @f(i1 noundef %ready, i32 noundef %x, i8 noundef %n) {
entry:
  %cells = alloca [2 x i32]
  %cell = getelementptr inbounds i32, ptr %cells, i64 1
  br i1 %ready, label %fill, label %loop
fill:
  store i32 %x, ptr %cell
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ 0, %fill ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ 0, %fill ], [ %kept, %latch ]
  br i1 %ready, label %read, label %latch
read:
  %value = load i32, ptr %cell, !noundef !{}
  %added = add i32 %sum, %value
  br label %latch
latch:
  %kept = phi i32 [ %sum, %loop ], [ %added, %read ]
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %kept
}
