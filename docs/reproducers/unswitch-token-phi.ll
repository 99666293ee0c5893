define void @kernel(i1 %again) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop

loop:
  invoke void @step() to label %latch unwind label %catch

latch:
  br i1 %again, label %loop, label %exit

catch:
  %exception = landingpad token cleanup
  ret void

exit:
  ret void
}

declare void @step()
declare i32 @__gxx_personality_v0(...)
