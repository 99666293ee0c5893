; loopfuzz case, format 1

define dso_local i64 @kernel() {
entry:
  br label %loop.1

loop.1:
  %j = phi i63 [ 0, %entry ], [ 1, %loop.1 ]
  %sub.1 = sub nuw nsw i63 1, %j
  %test.6 = icmp samesign sle i63 %sub.1, 12
  br i1 %test.6, label %knot.4, label %loop.1

knot.4:
  ret i64 0
}

;> input @kernel
