; passes: instcombine
; fires: const.is-constant hint.expect.const int.count.one-bit int.funnel.still int.checked.fixed int.overflow.unasked
; fires: fp.fabs.positive fp.round.whole fp.minmax.decided fp.powi.trivial marker.invariant-group.null
; fires: cast.round-trip cast.mask select.known phi.same freeze.const address.zero address.merge address.distance
; fires: aggregate.extract load.const const.last demand.bits demand.part known.nonnull known.mask known.three-way
; fires: vector.extract vector.insert vector.shuffle
; run: @integers(0x12345678) == 0x2468ACF1
; run: @parts(0x1234, 7) == 0x46
; run: @order(3, 9) == 3
; run: @order(-1, 9) == 2
; run: @distance(5) == 32
; run: @floats(-3) == 4.0
; run: @lanes(9) == 9
@table = constant [2 x i32] [i32 4, i32 7]

define i32 @integers(i32 %a) {
  %is.constant = call i1 @llvm.is.constant.i32(i32 3)
  %expected = call i1 @llvm.expect.i1(i1 %is.constant, i1 true)
  %bit = zext i1 %expected to i32
  %low = and i32 1, %a
  %count = call i32 @llvm.ctpop.i32(i32 %low)
  %top = lshr i32 %a, 28
  %kept = and i32 %top, 15
  %either = or i32 %kept, %count
  %still = call i32 @llvm.fshl.i32(i32 %a, i32 %either, i32 32)
  %none = call i32 @llvm.usub.sat.i32(i32 %a, i32 %a)
  %chosen = select i1 %expected, i32 %still, i32 %none
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %chosen, i32 %a)
  %sum = extractvalue { i32, i1 } %pair, 0
  %frozen = freeze i32 %bit
  %r = or i32 %sum, %frozen
  ret i32 %r
}

define i64 @parts(i32 %low, i32 %high) {
  %l = zext i32 %low to i64
  %h = zext i32 %high to i64
  %up = shl i64 %h, 32
  %both = or i64 %l, %up
  %byte = trunc i64 %both to i8
  %first = zext i8 %byte to i64
  %swapped = call i64 @llvm.bswap.i64(i64 %l)
  %down = lshr i64 %swapped, 48
  %cut = trunc i64 %down to i8
  %second = zext i8 %cut to i64
  %r = add i64 %first, %second
  ret i64 %r
}

define i32 @one.byte(i32 %a) {
  %swapped = call i32 @llvm.bswap.i32(i32 %a)
  %r = lshr i32 %swapped, 24
  ret i32 %r
}

define i32 @order(i32 %a, i32 %b) {
entry:
  %local = alloca i32
  %exists = icmp ne ptr %local, null
  %order = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  %less = icmp slt i8 %order, 0
  br label %next
next:
  %same = phi i1 [ %less, %entry ]
  %pair = insertvalue { i1, i1 } poison, i1 %exists, 1
  %taken = extractvalue { i1, i1 } %pair, 1
  %one = zext i1 %same to i32
  %two = select i1 %taken, i32 2, i32 0
  %r = or i32 %one, %two
  ret i32 %r
}

define i64 @distance(i64 %count) {
  %local = alloca [8 x i32]
  %start = getelementptr [8 x i32], ptr %local, i64 0, i64 0
  %near = getelementptr i8, ptr %start, i64 4
  %far = getelementptr i8, ptr %near, i64 4
  %number = ptrtoint ptr %far to i64
  %back = inttoptr i64 %number to ptr
  %end = ptrtoint ptr %back to i64
  %begin = ptrtoint ptr %start to i64
  %bytes = sub i64 %end, %begin
  %four = load i32, ptr @table
  %wide = zext i32 %four to i64
  %r = mul i64 %bytes, %wide
  ret i64 %r
}

define float @floats(i32 %a) {
  %whole = sitofp i32 %a to float
  %floor = call float @llvm.floor.f32(float %whole)
  %size = call float @llvm.fabs.f32(float %floor)
  %again = call float @llvm.fabs.f32(float %size)
  %least = call float @llvm.minnum.f32(float %again, float %again)
  %one = call float @llvm.powi.f32.i32(float %whole, i32 0)
  %r = fadd float %least, %one
  ret float %r
}

define ptr @nothing() {
  %r = call ptr @llvm.launder.invariant.group.p0(ptr null)
  ret ptr %r
}

define i32 @lanes(i32 %a) {
  %constant = insertelement <2 x i32> zeroinitializer, i32 5, i32 0
  %v = insertelement <2 x i32> %constant, i32 %a, i32 1
  %same = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 0, i32 1>
  %r = extractelement <2 x i32> %same, i32 1
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @table = constant [2 x i32] [i32 4, i32 7]
; expect: define i32 @integers(i32 %a) {
; expect:   %sum = add i32 %a, %a
; expect:   %r = or i32 %sum, 1
; expect:   ret i32 %r
; expect: }
; expect: define i64 @parts(i32 %low, i32 %high) {
; expect:   %l = zext i32 %low to i64
; expect:   %byte = trunc i32 %low to i8
; expect:   %first = zext i8 %byte to i64
; expect:   %swapped = call i64 @llvm.bswap.i64(i64 %l)
; expect:   %down = lshr i64 %swapped, 48
; expect:   %second = and i64 %down, 255
; expect:   %r = add i64 %first, %second
; expect:   ret i64 %r
; expect: }
; expect: define i32 @one.byte(i32 %a) {
; expect:   %r = and i32 %a, 255
; expect:   ret i32 %r
; expect: }
; expect: define i32 @order(i32 %a, i32 %b) {
; expect: entry:
; expect:   %less = icmp ult i32 %a, %b
; expect:   br label %next
; expect: next:
; expect:   %one = zext i1 %less to i32
; expect:   %r = or i32 %one, 2
; expect:   ret i32 %r
; expect: }
; expect: define i64 @distance(i64 %count) {
; expect:   ret i64 32
; expect: }
; expect: define float @floats(i32 %a) {
; expect:   %whole = sitofp i32 %a to float
; expect:   %size = call float @llvm.fabs.f32(float %whole)
; expect:   %r = fadd float %size, 1.000000e+00
; expect:   ret float %r
; expect: }
; expect: define ptr @nothing() {
; expect:   ret ptr null
; expect: }
; expect: define i32 @lanes(i32 %a) {
; expect:   ret i32 %a
; expect: }
; expect: declare i1 @llvm.is.constant.i32(i32)
; expect: declare i1 @llvm.expect.i1(i1, i1)
; expect: declare i32 @llvm.ctpop.i32(i32)
; expect: declare i32 @llvm.fshl.i32(i32, i32, i32)
; expect: declare i32 @llvm.usub.sat.i32(i32, i32)
; expect: declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
; expect: declare i64 @llvm.bswap.i64(i64)
; expect: declare i32 @llvm.bswap.i32(i32)
; expect: declare i8 @llvm.ucmp.i8.i32(i32, i32)
; expect: declare float @llvm.floor.f32(float)
; expect: declare float @llvm.fabs.f32(float)
; expect: declare float @llvm.minnum.f32(float, float)
; expect: declare float @llvm.powi.f32.i32(float, i32)
; expect: declare ptr @llvm.launder.invariant.group.p0(ptr)
