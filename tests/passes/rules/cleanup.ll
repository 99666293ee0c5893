; Folding, common subexpressions, dead code and the flow graph.

declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @mark(ptr) memory(argmem: write) nounwind willreturn

; Constants fold through a chain.
; RUN cleanup: +fold-constant has "ret i32 42"
define i32 @constants() {
entry:
  %a = add i32 3, 4
  %b = mul i32 %a, 6
  ret i32 %b
}

; A division by zero has no value.
; RUN cleanup: -fold-constant -fold-identity
define i32 @by_zero() {
entry:
  %a = udiv i32 3, 0
  ret i32 %a
}

; Neutral operands vanish.
; RUN cleanup: +fold-identity has "ret i32 %x"
define i32 @neutral(i32 %x) {
entry:
  %a = add i32 0, %x
  %b = and i32 %a, -1
  ret i32 %b
}

; Zero is neutral only on the right of a subtraction.
; RUN cleanup: -fold-identity
define i32 @negated(i32 %x) {
entry:
  %a = sub i32 0, %x
  ret i32 %a
}

; The instruction that remains keeps only the flags that both had.
; RUN cleanup: +reuse-twin has "add nuw i32" lacks "nsw"
define i32 @twins(i32 %x, i32 %y) {
entry:
  %a = add nuw nsw i32 %x, %y
  %b = add nuw i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

; Equal phis that feed one another through a nest.
; RUN cleanup: +merge-phis lacks "%b = phi" lacks "%b.in = phi"
define void @twin_phis(i32 %x, i32 %n) {
entry:
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %a = phi i32 [ %x, %entry ], [ %a.in, %latch ]
  %b = phi i32 [ %x, %entry ], [ %b.in, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %a.in = phi i32 [ %a, %outer ], [ %j, %inner ]
  %b.in = phi i32 [ %b, %outer ], [ %j, %inner ]
  call void @use(i32 %a.in)
  call void @use(i32 %b.in)
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch

latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %outer, label %exit

exit:
  ret void
}

; Two chains of phis that differ only at their far ends, which hashing does not reach.
; RUN cleanup: -merge-phis
define void @unlike_phis(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %a1 = phi i32 [ %x, %entry ], [ %a2, %loop ]
  %a2 = phi i32 [ %x, %entry ], [ %a3, %loop ]
  %a3 = phi i32 [ %x, %entry ], [ %a4, %loop ]
  %a4 = phi i32 [ %x, %entry ], [ 1, %loop ]
  %b1 = phi i32 [ %x, %entry ], [ %b2, %loop ]
  %b2 = phi i32 [ %x, %entry ], [ %b3, %loop ]
  %b3 = phi i32 [ %x, %entry ], [ %b4, %loop ]
  %b4 = phi i32 [ %x, %entry ], [ 2, %loop ]
  call void @use(i32 %a1)
  call void @use(i32 %b1)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 6
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An instruction in one arm does not replace an equal one at the join, and loads are never merged.
; RUN cleanup: -reuse-twin
define void @no_twins(i32 %x, ptr %p, i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %w = load i32, ptr %p
  store i32 %i, ptr %p
  br i1 %c, label %then, label %latch

then:
  %a = mul i32 %x, %w
  call void @use(i32 %a)
  br label %latch

latch:
  %u = load i32, ptr %p
  %b = mul i32 %x, %w
  %v = add i32 %u, %b
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; An instruction after a loop is not replaced by an equal one inside it.
; RUN cleanup: -reuse-twin
define i32 @after_loop(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %v = mul i32 %i, %x
  call void @use(i32 %v)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  %r = mul i32 %i, %x
  ret i32 %r
}

; A cycle that feeds only itself is dead.
; RUN cleanup: +delete-dead lacks "%sum"
define void @dead_cycle(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %sum.next, %loop ]
  %sum.next = udiv i32 %x, %sum
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; Effects are needed even if results are not.
; RUN cleanup: -delete-dead
define void @effects(ptr %p) {
entry:
  %a = load volatile i32, ptr %p
  %b = call i32 @mark(ptr %p)
  ret void
}

; A constant switch leaves one straight block.
; RUN cleanup: +fold-branch +merge-blocks has "ret i32 20" lacks "br "
define i32 @decided() {
entry:
  switch i32 2, label %join [ i32 1, label %one i32 2, label %two ]

one:
  br label %join

two:
  br label %join

join:
  %r = phi i32 [ 0, %entry ], [ 10, %one ], [ 20, %two ]
  ret i32 %r
}

; One empty arm can go.
; RUN cleanup: +bypass-block -fold-branch -merge-blocks
define i32 @diamond(i1 %c) {
entry:
  br i1 %c, label %yes, label %no

yes:
  br label %join

no:
  br label %join

join:
  %r = phi i32 [ 1, %yes ], [ 2, %no ]
  ret i32 %r
}

; The phi needs the empty block to tell two edges apart.
; RUN cleanup: -bypass-block
define i32 @triangle(i1 %c) {
entry:
  br i1 %c, label %yes, label %join

yes:
  br label %join

join:
  %r = phi i32 [ 1, %yes ], [ 2, %entry ]
  ret i32 %r
}
