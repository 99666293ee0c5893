@a = global [2 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 9, i32 0]]

define i32 @kernel() {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %before = phi i32 [ 0, %entry ], [ %after, %latch ]
  br label %inner

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %most = phi i32 [ %before, %outer ], [ %after, %inner ]
  %element = getelementptr [2 x [2 x i32]], ptr @a, i64 0, i64 %j, i64 %i
  %value = load i32, ptr %element
  ; 1, 9, 9, 9 in this order; the range leaves out only 2.
  %after = call range(i32 3, 2) i32 @llvm.umax.i32(i32 %most, i32 %value)
  %j.next = add i64 %j, 1
  %j.more = icmp slt i64 %j.next, 2
  br i1 %j.more, label %inner, label %latch

latch:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 2
  br i1 %i.more, label %outer, label %exit

exit:
  ret i32 %after
}

declare i32 @llvm.umax.i32(i32, i32)
