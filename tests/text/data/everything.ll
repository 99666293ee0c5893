target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"

%pair = type { i8, i64 }
%"odd name" = type <{ i8, %pair, ptr }>

@table = dso_local global [2 x %pair] [%pair { i8 -1, i64 7 }, %pair zeroinitializer], align 8
@links = internal global %"odd name" <{ i8 1, %pair zeroinitializer, ptr getelementptr (i8, ptr @table, i64 16) }>, align 1
@address = dso_local constant i64 ptrtoint (ptr @links to i64), align 8
@"1 text" = internal constant [4 x i8] c"a\22\0A\00", align 1
@reals = dso_local global { float, float, double } { float 1.500000e+00, float 0x7FF4000000000000, double 0x3FD5555555555555 }, align 16
@outside = external global [3 x i24], align 4

declare signext i8 @narrow(i16 zeroext, ptr nonnull align 4) nobuiltin nounwind willreturn memory(argmem: read, inaccessiblemem: write)

declare i32 @printf(ptr, ...)

declare void @barrier() convergent memory(read, argmem: none)

define dso_local i32 @integers(i32 signext %a, i32 %"b c") nounwind speculatable willreturn memory(none) !prof !0 {
entry:
  %0 = add nuw nsw i32 %a, -1
  %1 = udiv exact i32 %0, 3
  %"2" = or disjoint i32 %1, %"b c"
  %small = trunc nuw i32 %"2" to i7
  %wide = zext nneg i7 %small to i32
  %less = icmp samesign ult i32 %wide, 5
  %frozen = freeze i32 undef
  %chosen = select i1 %less, i32 %frozen, i32 poison
  %least = call i32 @llvm.smin.i32(i32 %chosen, i32 %a)
  %size = call i32 @llvm.abs.i32(i32 %least, i1 true)
  %turned = call i32 @llvm.fshl.i32(i32 %size, i32 %size, i32 3)
  switch i32 %turned, label %2 [
    i32 1, label %join
    i32 -2, label %join
  ], !prof !1

2:
  br i1 %less, label %join, label %never, !prof !2

join:
  %result = phi i32 [ %a, %entry ], [ %a, %entry ], [ %later, %unreached ], [ 0, %2 ]
  ret i32 %result

unreached:
  %later = add i32 %later, 1
  br label %join

never:
  unreachable
}

define internal void @memory(ptr noalias dereferenceable(16) %p, float %x) noinline {
entry:
  %slot = alloca [2 x i64], align 16
  call void @llvm.lifetime.start.p0(ptr %slot)
  %field = getelementptr inbounds nuw %pair, ptr %p, i64 0, i32 1
  %tagged = load i64, ptr %field, align 8, !tbaa !7, !invariant.load !8
  %shared = load atomic volatile i32, ptr %p acquire, align 4
  store atomic i32 %shared, ptr %slot release, align 4
  fence seq_cst
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  %real = uitofp nneg i64 %tagged to float
  %negated = fneg float %real
  %magnitude = call float @llvm.fabs.f32(float %negated)
  %same = fcmp une float %magnitude, %x
  call void @llvm.assume(i1 %same)
  %answer = call signext i8 @narrow(i16 zeroext 1, ptr null)
  %count = call i32 (ptr, ...) @printf(ptr @"1 text", double -0.000000e+00)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare float @llvm.fabs.f32(float)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.end.p0(ptr)

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
!2 = !{!"branch_weights", i32 4000000000, i32 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!"omnipotent char", !3, i64 0}
!5 = !{!"long", !4, i64 0}
!6 = !{!"pair", !4, i64 0, !5, i64 8}
!7 = !{!6, !5, i64 8}
!8 = !{}
