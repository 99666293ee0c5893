; loopfuzz case, format 1

define dso_local i32 @kernel(i32 signext %n, i32 signext %few, i32 signext %x.3, double %fpext) {
entry:
  br label %loop

loop:
  %v = phi i32 [ %few, %entry ], [ %v.1, %body ]
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, 0
  br i1 %more, label %body, label %exit

body:
  %test = icmp ne i32 %few, %i
  %select = select i1 %test, double 0.000000e+00, double %fpext
  %select.1 = select i1 %test, i32 %i, i32 %x.3
  %add = add i32 %few, %x.3
  %call = call signext i32 @ext1(double %select, i32 signext %select.1, i32 signext %add)
  %v.1 = add i32 %v, %call
  %next = add i32 %i, -1
  br label %loop

exit:
  ret i32 %v
}

declare signext i32 @ext1(double, i32 signext, i32 signext) nobuiltin

;> input @kernel
;>   argument 5
;>   argument 3
;>   argument 1
;>   argument 0x0 ; 0

; Models of what the module only declares. They are compiled apart.
;| define dso_local signext i32 @ext1(double %0, i32 signext %1, i32 signext %2) nobuiltin speculatable {
;| entry:
;|   %3 = bitcast double %0 to i64
;|   %4 = add i64 %3, 1470
;|   %5 = mul i64 %4, 739982445
;|   %6 = zext i32 %1 to i64
;|   %7 = add i64 %6, %5
;|   %8 = mul i64 %7, 739982445
;|   %9 = zext i32 %2 to i64
;|   %10 = add i64 %9, %8
;|   %11 = mul i64 %10, 739982445
;|   %12 = lshr i64 %11, 19
;|   %13 = xor i64 %11, %12
;|   %14 = trunc i64 %13 to i32
;|   ret i32 %14
;| }
