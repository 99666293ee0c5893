; Which locals become registers.

declare void @bump(ptr) memory(argmem: readwrite) nounwind willreturn
declare void @llvm.lifetime.start.p0(ptr)

; A counter in memory gets a phi.
; RUN mem2reg: +local-to-register -local-needs-memory lacks "alloca" has "%x = phi i32"
define i32 @counter() {
entry:
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %old = load i32, ptr %x
  %new = add i32 %old, %i
  store i32 0, ptr %x
  store i32 %new, ptr %x
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 5
  br i1 %more, label %loop, label %exit

exit:
  %r = load i32, ptr %x
  ret i32 %r
}

; What was never stored is undef.
; RUN mem2reg: +local-to-register has "ret i32 undef"
define i32 @unset() {
entry:
  %x = alloca i32
  %r = load i32, ptr %x
  ret i32 %r
}

; A call gets the address.
; RUN mem2reg: +local-needs-memory -local-to-register
define i32 @passed() {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  call void @bump(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

; A part is written.
; RUN mem2reg: +local-needs-memory -local-to-register
define i32 @partial() {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  store i8 2, ptr %x
  %r = load i32, ptr %x
  ret i32 %r
}

; An access is volatile.
; RUN mem2reg: +local-needs-memory -local-to-register
define i32 @is_volatile() {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  store volatile i32 2, ptr %x
  %r = load i32, ptr %x
  ret i32 %r
}
