; loopfuzz case, format 1
; Where C is stricter than the IR, or has no word for what the IR does.

%pair = type { i32, i32 }
%outer = type { i64, %pair }

@records = global [2 x %outer] zeroinitializer
@int = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@a.b = global { ptr, i64, float, double } { ptr getelementptr (i8, ptr @later, i64 1), i64 ptrtoint (ptr @int to i64), float 0xFFF4000000000000, double 0x3FD5555555555555 }
@later = global [8 x i8] c"abcdefgh"
@.str = internal constant [5 x i8] c"??/\0A\00", align 1
@tail = internal constant [2 x i8] c"\0A\00", align 1
@out = global [8 x i64] zeroinitializer

declare i32 @printf(ptr, ...)
declare void @exit(i32)

define signext i32 @typed(ptr noalias dereferenceable(16) %p, ptr %short, i64 %i, i32 signext %n) {
entry:
  %hi = getelementptr inbounds %outer, ptr %p, i64 0, i32 1, i32 1
  %plain = add nsw i32 %n, 1
  store i32 %plain, ptr %hi, align 4, !tbaa !7
  %lo = getelementptr inbounds [2 x %outer], ptr @records, i64 0, i64 %i, i32 1, i32 0
  store i32 %plain, ptr %lo, align 4, !tbaa !6
  %element = getelementptr inbounds i32, ptr @int, i64 %i
  %word = load i32, ptr %element, align 4, !tbaa !8
  %half = load i32, ptr %short, align 4, !tbaa !9
  %punned = load i32, ptr @later, align 1
  %sum = add i32 %word, %half
  %all = xor i32 %sum, %punned
  %never = icmp eq i32 %n, 99
  br i1 %never, label %write, label %done, !prof !10
write:
  store i8 0, ptr @.str
  br label %done
done:
  ret i32 %all
}

define void @unused_poison(i32 signext %n, double %x, ptr %p) {
  %slot = alloca i32
  %garbage = load i32, ptr %slot
  %over = add nsw i32 %n, 2147483647
  %shifted = shl i32 1, %n
  %converted = fptosi double %x to i16
  %far = getelementptr inbounds i64, ptr null, i32 %n
  %away = getelementptr i8, ptr @later, i64 -9223372036854775807
  %back = getelementptr i8, ptr %away, i64 -9223372036854775807
  %byte = load i8, ptr %back
  store i8 %byte, ptr @out
  %null = icmp eq ptr %far, null
  call void @llvm.memcpy(ptr %p, ptr %p, i64 0, i1 false)
  call void @llvm.memcpy(ptr @later, ptr @later, i64 8, i1 false)
  ret void
}

define signext i32 @swap(i32 signext %n) {
entry:
  br label %for
for:
  %a = phi i32 [ 1, %entry ], [ %b, %for ], [ %b, %for ]
  %b = phi i32 [ 2, %entry ], [ %a, %for ], [ %a, %for ]
  %i = phi i32 [ %n, %entry ], [ %next, %for ], [ %next, %for ]
  %next = sub i32 %i, 1
  switch i32 %next, label %for [ i32 0, label %done
                                 i32 -2147483648, label %for ]
done:
  %tens = mul i32 %a, 10
  %both = add i32 %tens, %b
  ret i32 %both
}

define void @accesses(ptr %p) {
  %odd = load volatile i24, ptr %p, align 1
  %more = add i24 %odd, 1
  store i24 %more, ptr @out
  %real = load atomic float, ptr @int acquire, align 4
  fence seq_cst
  %second = getelementptr i64, ptr @out, i64 1
  store atomic float %real, ptr %second unordered, align 4
  %third = getelementptr i64, ptr @out, i64 2
  store ptr %p, ptr %third
  %count = call i32 (ptr, ...) @printf(ptr @.str)
  %again = call i32 (ptr, ...) @printf(ptr @tail)
  call void @exit(i32 3)
  unreachable
}

define i32 @main() {
  ret i32 7
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"long", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 8}
!6 = !{!5, !2, i64 8}
!7 = !{!5, !2, i64 12}
!8 = !{!2, !2, i64 0}
!9 = !{!4, !2, i64 0}
!10 = !{!"branch_weights", i32 1, i32 3}

;> input @typed
;>   argument object 0 offset 0
;>   argument object 1 offset 0
;>   argument 1
;>   argument 5
;>   object 0 size 16
;>   object 1 size 4 read-only ends-at-guard
;>     bytes 0 09000000
;> input @unused_poison
;>   argument 40
;>   argument 0x7fe0000000000000
;>   argument 0
;> input @swap
;>   argument 4
;> input @accesses
;>   argument object 0 offset 0
;>   object 0 size 3 ends-at-guard
;>     bytes 0 ffff7f
;> input @main
