; loopfuzz case, format 1

@.str.3 = internal constant [4 x i8] c"dku\00", align 1

define dso_local i64 @kernel(i1 %more.1, i1 %never) {
entry:
  br label %loop

loop:
  br i1 %never, label %dead, label %join

dead:
  store i8 0, ptr @.str.3, align 1
  br label %join

join:
  br i1 %more.1, label %loop, label %exit.1

exit.1:
  ret i64 1
}

;> input @kernel
;>   argument 0
;>   argument 0
