; Invokes, landing pads, and what no phi may carry. The verifier runs after each pass.

declare i32 @personality(...)
declare i32 @may_unwind(i32) memory(none)
declare void @use(ptr)

; The exit is a landing pad that code before the loop shares. The store and the sunk product follow
; the loop's own copy of it.
; RUN licm: +promote-cell +sink-to-exits has "caught.pad:"
define i32 @shared_exit(i32 %a) personality ptr @personality {
entry:
  %cell = alloca i32
  %start = invoke i32 @may_unwind(i32 %a) to label %loop unwind label %caught

loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  store i32 %i, ptr %cell
  %product = mul i32 %i, %a
  %next = invoke i32 @may_unwind(i32 %i) to label %loop unwind label %caught

caught:
  %last = phi i32 [ 0, %entry ], [ %product, %loop ]
  %exception = landingpad { ptr, i32 } catch ptr null
  %stored = load i32, ptr %cell
  %selector = extractvalue { ptr, i32 } %exception, 1
  %sum = add i32 %last, %stored
  %all = add i32 %sum, %selector
  ret i32 %all
}

; RUN cleanup,loop-rotate,licm,cleanup: +hoist-speculated has "landingpad"
define i32 @pad_is_header(i32 %a) personality ptr @personality {
entry:
  %first = invoke i32 @may_unwind(i32 %a) to label %exit unwind label %retry

retry:
  %exception = landingpad { ptr, i32 } cleanup
  %square = mul i32 %a, %a
  %again = invoke i32 @may_unwind(i32 %square) to label %done unwind label %retry

done:
  %result = add i32 %again, 1
  ret i32 %result

exit:
  ret i32 %first
}

; An exception that the pad does not catch leaves the function, and the caller can read the cell.
; RUN licm: +cell-is-observed -promote-cell +may-not-run
define void @past_invoke(ptr noalias %p, i32 %a) personality ptr @personality {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  %v = invoke i32 @may_unwind(i32 %i) to label %latch unwind label %caught

latch:
  %step = udiv i32 100, %a
  %next = add i32 %v, %step
  br label %loop

caught:
  %exception = landingpad { ptr, i32 } catch ptr @use
  ret void
}

; RUN licm: -hoist-speculated
define void @token_pad(i32 %a) personality ptr @personality {
entry:
  %first = invoke i32 @may_unwind(i32 %a) to label %exit unwind label %retry

retry:
  %exception = landingpad token cleanup
  %square = mul i32 %a, %a
  %again = invoke i32 @may_unwind(i32 %square) to label %exit unwind label %retry

exit:
  ret void
}

; RUN licm: has "buffer.lcssa" lacks "lifetime"
define void @alloca_in_loop(i32 %n, i1 %c) {
entry:
  br label %loop

loop:
  %buffer = alloca i8, i32 %n
  call void @llvm.lifetime.start.p0(ptr %buffer)
  br i1 %c, label %loop, label %exit

exit:
  call void @use(ptr %buffer)
  call void @llvm.lifetime.end.p0(ptr %buffer)
  ret void
}
