; loopfuzz case, format 1
; n = -2 gives sum = 0, which is less than 2.
define i64 @f(i32 %n) {
entry:
  %sum = add nsw i32 %n, 2
  %negative = icmp slt i32 %sum, 0
  br i1 %negative, label %large, label %test

test:
  %wide = sext i32 %sum to i64
  %less = icmp samesign slt i64 %wide, 2
  br i1 %less, label %small, label %large

small:
  ret i64 0

large:
  ret i64 1
}

;> input @f
;>   argument -2
