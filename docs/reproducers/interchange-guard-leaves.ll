@a = global [2 x [2 x i32]] zeroinitializer

define void @kernel() {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %guard = icmp ugt i64 %i, 0
  br i1 %guard, label %inner, label %latch

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %element = getelementptr [2 x [2 x i32]], ptr @a, i64 0, i64 %j, i64 %i
  store i32 1, ptr %element
  %j.next = add i64 %j, 1
  %j.more = icmp slt i64 %j.next, 2
  br i1 %j.more, label %inner, label %latch

latch:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 2
  br i1 %i.more, label %outer, label %exit

exit:
  ret void
}
