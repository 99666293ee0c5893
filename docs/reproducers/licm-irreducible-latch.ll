; loopfuzz case, format 1

define dso_local i16 @kernel(i1 %never.1, i16 %trunc.2, i1 %test.7, i32 %next.1) {
entry:
  br label %loop.1

loop.1:
  %v.4 = phi i16 [ 0, %entry ], [ %v.26, %knot.6 ]
  %i.1 = phi i32 [ 0, %entry ], [ %next.1, %knot.6 ]
  %more.1 = icmp ult i32 %i.1, 1
  br i1 %more.1, label %body.1, label %exit.2

body.1:
  br i1 %test.7, label %knot.6, label %knot.5

knot.5:
  %srem.1 = srem i16 1, %trunc.2
  br label %knot.6

knot.6:
  %v.26 = phi i16 [ 0, %body.1 ], [ %srem.1, %knot.5 ]
  br i1 %never.1, label %knot.5, label %loop.1

exit.2:
  ret i16 %v.4
}

;> input @kernel
;>   argument 0
;>   argument 0
;>   argument 1
;>   argument 1
