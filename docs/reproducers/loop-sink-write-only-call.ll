; loopfuzz case, format 1

@g0 = dso_local global i32 0, align 4
@g1 = dso_local global [2 x i32] zeroinitializer, align 4

define dso_local i64 @kernel() !prof !0 {
entry:
  %call.1 = call signext i32 @ext4(i32 signext 1, i32 signext 0)
  br label %loop.2

loop.2:
  %v.7 = phi i32 [ 1, %entry ], [ %call.1, %body.2 ]
  br i1 true, label %exit.1, label %body.2, !prof !1

body.2:
  br label %loop.2

exit.1:
  ret i64 0
}

declare signext i32 @ext4(i32 signext, i32 signext) nobuiltin nounwind memory(write)

!0 = !{!"function_entry_count", i64 3764}
!1 = !{!"branch_weights", i32 1, i32 1}

;> input @kernel
;>   object 0 size 8 global @g1

; Models of what the module only declares. They are compiled apart.
;| @g0 = external global i32, align 4
;| @g1 = external global [2 x i32], align 4
;| @loopfuzz_outside = dso_local global [8 x i64] zeroinitializer, align 8
;| @loopfuzz_state = internal global i64 0, align 8
;|
;| define dso_local signext i32 @ext4(i32 signext %0, i32 signext %1) nobuiltin {
;| entry:
;|   %2 = icmp eq i32 %0, -1977
;|   br i1 %2, label %trap, label %rest
;|
;| trap:
;|   unreachable
;|
;| rest:
;|   %3 = zext i32 %0 to i64
;|   %4 = add i64 %3, 1472
;|   %5 = mul i64 %4, 739982445
;|   %6 = zext i32 %1 to i64
;|   %7 = add i64 %6, %5
;|   %8 = mul i64 %7, 739982445
;|   %9 = lshr i64 %8, 19
;|   %10 = xor i64 %8, %9
;|   %11 = trunc i64 %10 to i32
;|   store i32 %11, ptr @g0, align 1
;|   %12 = trunc i64 %10 to i32
;|   store i32 %12, ptr @g1, align 1
;|   %13 = trunc i64 %10 to i32
;|   store i32 %13, ptr @loopfuzz_outside, align 1
;|   store i64 %10, ptr @loopfuzz_state, align 1
;|   %14 = trunc i64 %10 to i32
;|   ret i32 %14
;| }
