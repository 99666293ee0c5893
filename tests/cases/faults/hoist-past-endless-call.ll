; If @check never returns, the division never runs.

declare void @check(i32) nounwind memory(read)

define i32 @f(i32 %a, i32 %b, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %added, %loop ]
  call void @check(i32 %i)
  %share = udiv i32 %a, %b
  %added = add i32 %sum, %share
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %added
}
