; loopfuzz case, format 1

define dso_local i32 @kernel(i64 %sext, i1 %never) {
entry:
  %local = alloca [2 x i32], align 4
  %addr = getelementptr i32, ptr %local, i64 1
  store i32 1, ptr %addr, align 4
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ 0, %join ]
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %body, label %exit

body:
  br i1 %never, label %dead, label %join

dead:
  %addr.1 = getelementptr [2 x i32], ptr %local, i64 0, i64 1
  store float 0.000000e+00, ptr %addr.1, align 4, !tbaa !3
  br label %join

join:
  %addr.2 = getelementptr i32, ptr %local, i64 %sext
  store i32 19, ptr %addr.2, align 4, !tbaa !5
  br label %loop

exit:
  %addr.4 = getelementptr i8, ptr %local, i64 4
  %load.6 = load i32, ptr %addr.4, align 4
  ret i32 %load.6
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"int", !1, i64 0}
!5 = !{!4, !4, i64 0}

;> input @kernel
;>   argument 1
;>   argument 0
