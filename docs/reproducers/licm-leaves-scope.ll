; loopfuzz case, format 1
; Each trip of %inner reads a[i] and writes a[i + 1], so its scope holds. The hoisted load stands
; before the declaration, in the scope of the trip that wrote its element.

@a = global [3 x i32] zeroinitializer

define i32 @f() {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add i64 %i, 1
  %from = getelementptr i32, ptr @a, i64 %i
  %to = getelementptr i32, ptr @a, i64 %i.next
  br label %inner

inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %old = load i32, ptr %from, !alias.scope !2, !noundef !3
  %j.next = add i32 %j, 1
  %new = add i32 %old, %j.next
  store volatile i32 %new, ptr %to, !noalias !2
  %again = icmp ult i32 %j.next, 2
  br i1 %again, label %inner, label %latch

latch:
  %more = icmp ult i64 %i.next, 2
  br i1 %more, label %outer, label %exit

exit:
  ret i32 %new
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{}

;> input @f
