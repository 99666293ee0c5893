; loopfuzz case, format 1
; The division needs a constant from the pool, whose address has a label.

define dso_local i64 @kernel(i64 %n, i64 %few, i32 signext %x, i64 %xor.4, i1 %more.3, i64 %v.1, i64 %next.4) {
entry:
  br label %loop.2

loop.2:
  %acc.6 = phi i64 [ 6, %entry ], [ 1, %exit.3 ]
  %v = phi i64 [ 5708951465089527078, %entry ], [ 1, %exit.3 ]
  %m = phi i64 [ 2, %entry ], [ 1, %exit.3 ]
  %m.2 = phi i64 [ 0, %entry ], [ 1, %exit.3 ]
  br i1 %more.3, label %body.1, label %exit.5

body.1:
  %sub.3 = sub i32 %x, 1
  %add.2 = add i32 %sub.3, %x
  %xor.3 = xor i32 %add.2, %sub.3
  br label %loop.3

loop.3:
  %acc.8 = phi i64 [ 1, %body.1 ], [ %acc.13, %exit.3 ]
  %v.2 = phi i64 [ 0, %body.1 ], [ %xor.4, %exit.3 ]
  %m.3 = phi i64 [ %v, %body.1 ], [ %select, %exit.3 ]
  br label %loop.4

loop.4:
  %acc.9 = phi i64 [ %acc.8, %loop.3 ], [ %acc.11, %exit.2 ]
  %v.3 = phi i64 [ %v.2, %loop.3 ], [ %v.6, %exit.2 ]
  %k = phi i64 [ 0, %loop.3 ], [ %next.3, %exit.2 ]
  %sext.1 = sext i32 %xor.3 to i64
  %umax = call i64 @llvm.umax.i64(i64 1, i64 %sext.1)
  br label %loop.5

loop.5:
  %acc.10 = phi i64 [ %acc.9, %loop.4 ], [ %acc.11, %loop.5 ]
  %v.4 = phi i64 [ %v.3, %loop.4 ], [ %v.5, %loop.5 ]
  %l = phi i64 [ 0, %loop.4 ], [ %next.2, %loop.5 ]
  %m.4 = phi i64 [ 2, %loop.4 ], [ 1, %loop.5 ]
  %acc.11 = add i64 %acc.10, 1
  %udiv = udiv i64 %m.4, 28
  %v.5 = sub i64 %v.4, %udiv
  %next.2 = add i64 %l, 1
  %more.4 = icmp slt i64 %next.2, %few
  br i1 %more.4, label %loop.5, label %exit.2

exit.2:
  %v.6 = phi i64 [ %v.5, %loop.5 ]
  %next.3 = add i64 %k, 1
  %more.5 = icmp ne i64 %next.3, 0
  br i1 %more.5, label %loop.4, label %exit.3

exit.3:
  %acc.13 = add i64 %acc.11, %umax
  %add.10 = add i64 %m.3, 0
  %select = select i1 false, i64 %add.10, i64 %m.3
  %more.6 = icmp ult i64 %next.4, %n
  br i1 %more.6, label %loop.3, label %loop.2

exit.5:
  %acc.19 = xor i64 %acc.6, %m
  %v.10 = xor i64 %v.1, %m.2
  %acc.20 = add i64 %acc.19, %v.10
  ret i64 %acc.20
}

declare i64 @llvm.umax.i64(i64, i64)

;> input @kernel
;>   argument 1
;>   argument 1
;>   argument 1
;>   argument 0
;>   argument 0
;>   argument 1
;>   argument 0
