; The quotient is rounded down on one trip and up on the next.

define void @f(double noundef %x, ptr noalias noundef dereferenceable(16) %out) strictfp {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mode = sub i32 3, %i
  call void @llvm.set.rounding(i32 %mode) strictfp
  %third = call double @llvm.experimental.constrained.fdiv.f64(double %x, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %slot = getelementptr inbounds double, ptr %out, i32 %i
  store double %third, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.set.rounding(i32 1) strictfp
  ret void
}
