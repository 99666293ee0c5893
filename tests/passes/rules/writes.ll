; Stores and write-only calls.

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @scribble() memory(write) nounwind willreturn
declare void @bump(ptr) memory(argmem: readwrite) nounwind willreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
@g = global i32 1

; A later read sees the same value on every trip.
; RUN licm: +hoist-store
; RUN licm --access-cap 2: +over-access-cap -hoist-store -promote-cell
define void @read_after(ptr %p, ptr %q) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  store i32 7, ptr %p
  %v = load i32, ptr %q
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An earlier read sees the old value once.
; RUN licm: +write-is-read-first -hoist-store
define void @read_before(ptr %p, ptr %q) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = load i32, ptr %q
  call void @use(i32 %v)
  store i32 7, ptr %p
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Another write may have to be undone.
; RUN licm: +write-is-overwritten -hoist-store
define void @two_writes(ptr %p, ptr %q) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  store i32 7, ptr %p
  store i32 %i, ptr %q
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A store that may not run stays.
; RUN licm: +may-not-run -hoist-store
define void @guarded(ptr %p, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %then, label %latch

then:
  store i32 7, ptr %p
  br label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An ordered access blocks even an unrelated store.
; RUN licm: +write-among-ordered -hoist-store
define void @ordered(ptr noalias %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  store i32 7, ptr %p
  %v = load volatile i32, ptr @g
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; memset is a write-only call.
; RUN licm: +hoist-write-only-call
define void @filling(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A call that may write anything moves if it is alone.
; RUN licm: +hoist-write-only-call
define void @alone() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @scribble()
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Otherwise it conflicts with every access.
; RUN licm: +write-is-unbounded -hoist-write-only-call
define void @not_alone(ptr noalias %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @scribble()
  store i32 %i, ptr %p
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; A call that reads what it writes is not idempotent.
; RUN licm: +reads-and-writes -hoist-write-only-call
define void @bumping(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @bump(ptr %p)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
