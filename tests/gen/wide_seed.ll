; What the mutator must take care with: values of many types, an invoke's result, a landing pad,
; a function in a table, and calls that a return must follow.
@table = global [1 x ptr] [ptr @helper]

declare i32 @may_throw(i32)
declare i32 @personality(...)

define internal i32 @helper(i32 %x) {
  %r = musttail call i32 @may_throw(i32 %x)
  ret i32 %r
}

define { <2 x i32>, half } @f(ptr %p, <2 x i32> %v, i128 %wide, half %h, i32 %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %callee = load ptr, ptr @table
  %a = call i32 %callee(i32 %old)
  %b = call i32 @may_throw(i32 %a)
  %c = invoke i32 @may_throw(i32 %b) to label %latch unwind label %pad
latch:
  %product = mul i128 %wide, 3
  %low = trunc i128 %product to i32
  %sum = add i32 %c, %low
  store i32 %sum, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %again = call { <2 x i32>, half } (...) @llvm.experimental.deoptimize.sl_v2i32f16s() [ "deopt"() ]
  ret { <2 x i32>, half } %again
done:
  %twice = add <2 x i32> %v, %v
  %square = fmul half %h, %h
  %first = insertvalue { <2 x i32>, half } zeroinitializer, <2 x i32> %twice, 0
  %both = insertvalue { <2 x i32>, half } %first, half %square, 1
  ret { <2 x i32>, half } %both
}
