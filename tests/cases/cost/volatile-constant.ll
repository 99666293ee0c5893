; The constant is loaded on each trip, with registers to spare, because the program says so.

@scale = constant double 1.25

define double @f(double %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %more, %loop ]
  %step = load volatile double, ptr @scale
  %more = fadd double %sum, %step
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %done

done:
  ret double %more
}
