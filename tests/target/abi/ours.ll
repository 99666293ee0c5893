; The half of the calling-convention test that loopfuzz compiles; peer.c is the other.

@format = internal constant [71 x i8] c"%d %s %ld %.1f %.1f %.1f %.1f %.1f %.1f %.1f %.1f %.1f %d %.1f %d %ld\0A\00"
@word = internal constant [5 x i8] c"word\00"
@our_count = global i32 40
@our_table = constant [2 x ptr] [ptr @word, ptr @their_count]
@their_count = external global i32

declare i32 @printf(ptr, ...)
declare void @note_address(ptr, i64)
declare signext i8 @their_narrow(i64)
declare double @their_mixed(
    i8 signext, double, i16 zeroext, float, i32 signext, double, i1 zeroext,
    float, i64, double, float, double, float, double,
    float, double, float, i8 zeroext, double, i16 signext, float,
    i32 signext)

; More arguments of each class than there are registers, passed on with the integers changed.
define double @our_mixed(
    i8 signext %a0, double %a1, i16 zeroext %a2, float %a3, i32 signext %a4,
    double %a5, i1 zeroext %a6, float %a7, i64 %a8, double %a9,
    float %a10, double %a11, float %a12, double %a13, float %a14,
    double %a15, float %a16, i8 zeroext %a17, double %a18, i16 signext %a19,
    float %a20, i32 signext %a21) {
  %b0 = xor i8 %a0, -1
  %b2 = xor i16 %a2, -1
  %b4 = xor i32 %a4, -1
  %b6 = xor i1 %a6, true
  %b8 = xor i64 %a8, -1
  %b17 = xor i8 %a17, -1
  %b19 = xor i16 %a19, -1
  %b21 = xor i32 %a21, -1
  %result = call double @their_mixed(
    i8 signext %b0, double %a1, i16 zeroext %b2, float %a3, i32 signext %b4,
    double %a5, i1 zeroext %b6, float %a7, i64 %b8, double %a9,
    float %a10, double %a11, float %a12, double %a13, float %a14,
    double %a15, float %a16, i8 zeroext %b17, double %a18, i16 signext %b19,
    float %a20, i32 signext %b21)
  ret double %result
}

define zeroext i16 @our_narrow(i64 %x) {
  %byte = call signext i8 @their_narrow(i64 %x)
  %result = sext i8 %byte to i16
  ret i16 %result
}

define void @our_printf(i64 %n, double %x) {
  %int = trunc i64 %n to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %int, ptr @word, i64 %n,
    double %x, double 2.0, double 3.0, double 4.0, double 5.0, double 6.0, double 7.0, double 8.0,
    double 9.0, i32 -10, double %x, i32 %int, i64 -12)
  ret void
}

define void @our_globals() {
  %ours = load i32, ptr @our_count
  %theirs = load i32, ptr @their_count
  store i32 %theirs, ptr @our_count
  store i32 %ours, ptr @their_count
  ret void
}

define void @our_frame() {
  %byte = alloca i8
  %page = alloca [5000 x i8], align 4096
  %pair = alloca [2 x i64], align 16
  call void @note_address(ptr %page, i64 4096)
  call void @note_address(ptr %pair, i64 16)
  call void @note_address(ptr %byte, i64 1)
  ret void
}

define void @our_unreachable() {
  unreachable
}

; Keeps more values alive across a call than there are callee-saved registers.
define void @our_pressure(ptr %int, ptr %real) {
  %i0 = load volatile i64, ptr %int
  %r0 = load volatile double, ptr %real
  %i1 = load volatile i64, ptr %int
  %r1 = load volatile double, ptr %real
  %i2 = load volatile i64, ptr %int
  %r2 = load volatile double, ptr %real
  %i3 = load volatile i64, ptr %int
  %r3 = load volatile double, ptr %real
  %i4 = load volatile i64, ptr %int
  %r4 = load volatile double, ptr %real
  %i5 = load volatile i64, ptr %int
  %r5 = load volatile double, ptr %real
  %i6 = load volatile i64, ptr %int
  %r6 = load volatile double, ptr %real
  %i7 = load volatile i64, ptr %int
  %r7 = load volatile double, ptr %real
  %i8 = load volatile i64, ptr %int
  %r8 = load volatile double, ptr %real
  %i9 = load volatile i64, ptr %int
  %r9 = load volatile double, ptr %real
  %i10 = load volatile i64, ptr %int
  %r10 = load volatile double, ptr %real
  %i11 = load volatile i64, ptr %int
  %r11 = load volatile double, ptr %real
  %i12 = load volatile i64, ptr %int
  %r12 = load volatile double, ptr %real
  call void @note_address(ptr %int, i64 8)
  store volatile i64 %i0, ptr %int
  store volatile double %r0, ptr %real
  store volatile i64 %i1, ptr %int
  store volatile double %r1, ptr %real
  store volatile i64 %i2, ptr %int
  store volatile double %r2, ptr %real
  store volatile i64 %i3, ptr %int
  store volatile double %r3, ptr %real
  store volatile i64 %i4, ptr %int
  store volatile double %r4, ptr %real
  store volatile i64 %i5, ptr %int
  store volatile double %r5, ptr %real
  store volatile i64 %i6, ptr %int
  store volatile double %r6, ptr %real
  store volatile i64 %i7, ptr %int
  store volatile double %r7, ptr %real
  store volatile i64 %i8, ptr %int
  store volatile double %r8, ptr %real
  store volatile i64 %i9, ptr %int
  store volatile double %r9, ptr %real
  store volatile i64 %i10, ptr %int
  store volatile double %r10, ptr %real
  store volatile i64 %i11, ptr %int
  store volatile double %r11, ptr %real
  store volatile i64 %i12, ptr %int
  store volatile double %r12, ptr %real
  ret void
}
