; loopfuzz case, format 1
; Each 1 but the last is overwritten in the next trip.

@a = global [34 x i64] zeroinitializer

define void @f() {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %here = getelementptr i64, ptr @a, i64 %index
  store i64 -4, ptr %here
  %next = add i8 %i, 1
  %index.next = zext i8 %next to i64
  %ahead = getelementptr i64, ptr @a, i64 %index.next
  store i64 1, ptr %ahead
  %done = icmp eq i8 %next, 33
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

;> input @f
