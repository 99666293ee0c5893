; What C says in other words than the IR. Each visible function reads 128 arbitrary bytes at %in,
; and writes up to 128 at %out.

%record = type { i8, [2 x i32], { i64, i16 } }

@mine = thread_local global i32 5
@wide = global i128 -170141183460469231731687303715884105000
@lanes = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@table = constant [2 x ptr] [ptr @doubled, ptr @negated]

define internal i32 @doubled(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @negated(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define void @indirect(ptr %in, ptr %out) {
  %x = load i32, ptr %in
  %which = and i32 %x, 1
  %slot = getelementptr inbounds [2 x ptr], ptr @table, i32 0, i32 %which
  %callee = load ptr, ptr %slot
  %r = call i32 %callee(i32 %x)
  store i32 %r, ptr %out
  ret void
}

define void @globals(ptr %in, ptr %out) {
  %x = load i32, ptr %in
  %address = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  %old = load i32, ptr %address
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  %w = load i128, ptr @wide
  %y = sext i32 %x to i128
  %z = add i128 %w, %y
  store i128 %z, ptr @wide
  %v = load <4 x i32>, ptr @lanes
  %at = and i32 %x, 3
  %u = insertelement <4 x i32> %v, i32 %x, i32 %at
  store <4 x i32> %u, ptr @lanes
  ret void
}

define internal { i64, i16 } @inner(%record %r) {
  %inner = extractvalue %record %r, 2
  %word = extractvalue %record %r, 1, 1
  %half = trunc i32 %word to i16
  %changed = insertvalue { i64, i16 } %inner, i16 %half, 1
  ret { i64, i16 } %changed
}

define internal i32 @scribble(ptr byval([2 x i32]) %copy) {
  %old = load i32, ptr %copy
  store i32 0, ptr %copy
  ret i32 %old
}

define void @aggregates(ptr %in, ptr %out) {
entry:
  %r = load %record, ptr %in
  %pair = extractvalue %record %r, 1
  %first = insertvalue %record { i8 1, [2 x i32] [i32 2, i32 3], { i64, i16 } zeroinitializer }, [2 x i32] %pair, 1
  br label %loop
loop:
  %a = phi %record [ %r, %entry ], [ %b, %loop ]
  %b = phi %record [ %first, %entry ], [ %a, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  %byte = extractvalue %record %r, 0
  %odd = trunc i8 %byte to i1
  %chosen = select i1 %odd, %record %a, %record %b
  %result = call { i64, i16 } @inner(%record %chosen)
  store { i64, i16 } %result, ptr %out
  %old = call i32 @scribble(ptr byval([2 x i32]) %in)
  %at = getelementptr i8, ptr %out, i64 16
  store i32 %old, ptr %at
  ret void
}

define void @overflow(ptr %in, ptr %out) {
  %x = load i16, ptr %in
  %pair = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 %x, i16 3)
  %product = extractvalue { i16, i1 } %pair, 0
  %over = extractvalue { i16, i1 } %pair, 1
  %r = select i1 %over, i16 7, i16 %product
  store i16 %r, ptr %out
  ret void
}

define void @shuffles(ptr %in, ptr %out) {
  %v = load <8 x i16>, ptr %in
  %back = call <8 x i16> @llvm.vector.reverse.v8i16(<8 x i16> %v)
  %three = shufflevector <8 x i16> %v, <8 x i16> %back, <3 x i32> <i32 9, i32 0, i32 5>
  store <3 x i16> %three, ptr %out
  %signs = icmp slt <8 x i16> %v, zeroinitializer
  %mask = bitcast <8 x i1> %signs to i8
  %rotated = call i8 @llvm.fshl.i8(i8 %mask, i8 %mask, i8 3)
  %others = bitcast i8 %rotated to <8 x i1>
  %mixed = select <8 x i1> %others, <8 x i16> %v, <8 x i16> splat (i16 -2)
  %words = bitcast <8 x i16> %mixed to <2 x i64>
  %at = getelementptr i8, ptr %out, i64 16
  store <2 x i64> %words, ptr %at
  ret void
}

define void @reductions(ptr %in, ptr %out) {
  %v = load <4 x i32>, ptr %in
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  %least = call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> %v)
  %both = xor i32 %sum, %least
  store i32 %both, ptr %out
  %reals = sitofp <4 x i32> %v to <4 x float>
  %scaled = fmul <4 x float> %reals, splat (float 0.75)
  %total = call float @llvm.vector.reduce.fadd.v4f32(float 1.0, <4 x float> %scaled)
  %at = getelementptr i8, ptr %out, i64 4
  store float %total, ptr %at
  ret void
}

define void @masked(ptr %in, ptr %out) {
  %v = load <4 x i32>, ptr %in
  %mask = icmp sgt <4 x i32> %v, zeroinitializer
  %low = and <4 x i32> %v, splat (i32 31)
  %places = getelementptr inbounds i32, ptr %in, <4 x i32> %low
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %places, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 9))
  store <4 x i32> %gathered, ptr %out
  %last = getelementptr i8, ptr %in, i64 120
  %tail = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %last, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>, <4 x i32> %v)
  %at = getelementptr i8, ptr %out, i64 16
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %tail, ptr %at, i32 4, <4 x i1> %mask)
  ret void
}

define void @atomics(ptr %in, ptr %out) {
  %x = load atomic i32, ptr %in acquire, align 4
  %byte = trunc i32 %x to i8
  %real = sitofp i32 %x to double
  %p1 = getelementptr i8, ptr %in, i64 4
  %p2 = getelementptr i8, ptr %in, i64 8
  %p3 = getelementptr i8, ptr %in, i64 9
  %a = atomicrmw nand ptr %p1, i32 %x seq_cst
  %b = atomicrmw umax ptr %p2, i8 %byte monotonic
  %c = atomicrmw min ptr %p3, i8 %byte acq_rel
  %p4 = getelementptr i8, ptr %out, i64 8
  store atomic double 1.5, ptr %p4 release, align 8
  %d = atomicrmw fadd ptr %p4, double %real seq_cst
  %even = and i32 %x, -2
  %pair = cmpxchg ptr %in, i32 %even, i32 %a release acquire
  %done = extractvalue { i32, i1 } %pair, 1
  %r = select i1 %done, i8 %b, i8 %c
  store i8 %r, ptr %out
  fence syncscope("singlethread") seq_cst
  ret void
}

define void @stack(ptr %in, ptr %out) {
  %byte = load i8, ptr %in
  %count = zext i8 %byte to i32
  %more = add i32 %count, 1
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %more, align 64
  %last = getelementptr inbounds i32, ptr %array, i32 %count
  store i32 %more, ptr %last
  %r = load i32, ptr %last
  call void @llvm.stackrestore.p0(ptr %saved)
  store i32 %r, ptr %out
  ret void
}

define void @maths(ptr %in, ptr %out) {
  %x = load i16, ptr %in
  %whole = sitofp i16 %x to double
  %real = fdiv double %whole, 8.0
  %size = call double @llvm.fabs.f64(double %real)
  %root = call double @llvm.sqrt.f64(double %size)
  %rest = frem double %real, 3.0
  %even = call double @llvm.roundeven.f64(double %real)
  %fused = call double @llvm.fma.f64(double %root, double %rest, double %even)
  %r = call double @llvm.copysign.f64(double %fused, double %rest)
  store double %r, ptr %out
  ret void
}
