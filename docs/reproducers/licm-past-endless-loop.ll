; loopfuzz case, format 1

define i32 @f(i1 %waits, i32 %divisor) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %waits, label %inner, label %latch
latch:
  %quotient = udiv i32 100, %divisor
  %again = icmp eq i32 %quotient, 0
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %quotient
}

;> input @f
;>   argument 1
;>   argument 0
