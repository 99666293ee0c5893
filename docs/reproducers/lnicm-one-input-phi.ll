; loopfuzz case, format 1

define dso_local i64 @kernel() noinline {
entry:
  br label %loop

loop:
  %xor = xor i64 1, -6492128500780308351
  br label %latch

latch:
  %fwd = phi i64 [ %xor, %loop ]
  br i1 false, label %loop, label %exit

exit:
  %acc.15 = xor i64 %fwd, %xor
  ret i64 %acc.15
}

;> input @kernel
