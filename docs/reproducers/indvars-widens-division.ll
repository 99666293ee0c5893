; loopfuzz case, format 1
; With no parts, the loop ends before its division.

target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"

define i64 @f(i32 %size, i32 %parts) {
entry:
  br label %loop

loop:
  %at = phi i32 [ 0, %entry ], [ %next, %step ]
  %wide = zext i32 %at to i64
  %has.parts = icmp ne i32 %parts, 0
  %is.inside = icmp ult i64 %wide, 100
  %more = and i1 %has.parts, %is.inside
  br i1 %more, label %step, label %exit

step:
  %part = udiv i32 %size, %parts
  %next = add nuw i32 %at, %part
  br label %loop

exit:
  ret i64 %wide
}

;> input @f
;>   argument 60
;>   argument 0
