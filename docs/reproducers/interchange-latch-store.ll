@a = global [2 x [2 x i32]] zeroinitializer

define void @kernel() {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  br label %middle

middle:
  %j = phi i64 [ 0, %outer ], [ %j.next, %middle.latch ]
  %element = getelementptr [2 x [2 x i32]], ptr @a, i64 0, i64 %j, i64 %i
  br label %inner

inner:
  br i1 true, label %middle.latch, label %inner

middle.latch:
  store i32 1, ptr %element
  %j.next = add i64 %j, 1
  %j.more = icmp slt i64 %j.next, 2
  br i1 %j.more, label %middle, label %outer.latch

outer.latch:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 2
  br i1 %i.more, label %outer, label %exit

exit:
  ret void
}
