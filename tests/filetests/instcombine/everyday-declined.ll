; passes: instcombine
@variable = global i8 1

; declines: const.is-constant: %a is a number
define i1 @const.is-constant(i32 %a) {
  %r = call i1 @llvm.is.constant.i32(i32 %a)
  ret i1 %r
}

; declines: hint.expect.const: %a is constant
define i1 @hint.expect.const(i1 %a) {
  %r = call i1 @llvm.expect.i1(i1 %a, i1 true)
  ret i1 %r
}

; declines: int.swap.twice: %s is the same operation
define i32 @int.swap.twice(i32 %a) {
  %s = call i32 @llvm.bitreverse.i32(i32 %a)
  %r = call i32 @llvm.bswap.i32(i32 %s)
  ret i32 %r
}

; declines: int.count.one-bit: %x can only be 0 or 1
define i32 @int.count.one-bit(i32 %a) {
  %x = and i32 %a, 2
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}

; declines: int.funnel.still: the amount 16 is a multiple of 32, or all the bits are alike
define i32 @int.funnel.still(i32 %a) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 16)
  ret i32 %r
}

; declines: int.checked.fixed: %a and -1 are equal, undefined or at a limit
define i8 @int.checked.fixed(i8 %a) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %a, i8 -1)
  ret i8 %r
}

; declines: fp.fabs.positive: the sign of %x is known to be clear
define float @fp.fabs.positive(float %a) {
  %x = fmul nnan nsz float %a, %a
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; declines: fp.round.whole: %x is a whole number
define float @fp.round.whole(float %a) {
  %x = call float @llvm.fabs.f32(float %a)
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

; declines: fp.minmax.decided: %a and %b are the same, or one is undefined, infinite or a NaN
define float @fp.minmax.decided(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

; declines: fp.powi.trivial: the exponent 2 is 0 or 1
define float @fp.powi.trivial(float %a) {
  %r = call float @llvm.powi.f32.i32(float %a, i32 2)
  ret float %r
}

; declines: marker.invariant-group.null: null is undef, or null where null is not valid
define ptr addrspace(1) @marker.invariant-group.null() {
  %r = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) null)
  ret ptr addrspace(1) %r
}

; declines: int.overflow.unasked: nothing else reads %pair
define i8 @int.overflow.unasked(i8 %a, ptr %p) {
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %a, i8 1)
  store { i8, i1 } %pair, ptr %p
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r
}

; declines: cast.merge: the two casts together do what one can
define i32 @cast.merge(i32 %a) {
  %t = trunc i32 %a to i8
  %r = zext i8 %t to i32
  ret i32 %r
}

; declines: cast.round-trip: the integer is as wide as an address
define ptr @cast.round-trip(ptr %a) {
  %n = ptrtoint ptr %a to i32
  %r = inttoptr i32 %n to ptr
  ret ptr %r
}

; declines: cast.mask: %t is used only here
define i32 @cast.mask(i32 %a, ptr %p) {
  %t = trunc i32 %a to i8
  store i8 %t, ptr %p
  %r = zext i8 %t to i32
  ret i32 %r
}

; declines: select.known: every lane of the condition is known
define <2 x i8> @select.known(<2 x i8> %a, <2 x i8> %b, <2 x i1> %c) {
  %r = select <2 x i1> %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; declines: freeze.const: no lane of <i8 1, i8 undef> is undefined
define <2 x i8> @freeze.const() {
  %r = freeze <2 x i8> <i8 1, i8 undef>
  ret <2 x i8> %r
}

; declines: address.zero: every index is zero
define ptr @address.zero(ptr %a) {
  %r = getelementptr [2 x i8], ptr %a, i64 0, i64 1
  ret ptr %r
}

; declines: address.merge: %near adds a constant too
define ptr @address.merge(ptr %a, i64 %n) {
  %near = getelementptr i8, ptr %a, i64 %n
  %r = getelementptr i8, ptr %near, i64 1
  ret ptr %r
}

; declines: address.distance: one pointer is a known step from the other
define i64 @address.distance(ptr %a, ptr %b) {
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %r = sub i64 %x, %y
  ret i64 %r
}

; declines: aggregate.extract: the member that was put in is this one, or is apart from it
define i8 @aggregate.extract({ { i8, i8 } } %a, { i8, i8 } %b) {
  %x = insertvalue { { i8, i8 } } %a, { i8, i8 } %b, 0
  %r = extractvalue { { i8, i8 } } %x, 0, 1
  ret i8 %r
}

; declines: load.const: what @variable points at never changes
define i8 @load.const() {
  %r = load i8, ptr @variable
  ret i8 %r
}

; declines: const.last: 1 is constant and 2 is not
define i1 @const.last() {
  %r = icmp slt i8 1, 2
  ret i1 %r
}

; declines: demand.bits: the bits of %s that are read have a simpler source
define i32 @demand.bits(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = and i32 %s, 511
  ret i32 %r
}

; declines: demand.part: one side of the `or` can set none of the bits that are read
define i8 @demand.part(i32 %a, i32 %b) {
  %up = shl i32 %b, 7
  %x = or i32 %a, %up
  %r = trunc i32 %x to i8
  ret i8 %r
}

; declines: known.nonnull: %a cannot be null
define i1 @known.nonnull(ptr %a) {
  %r = icmp eq ptr %a, null
  ret i1 %r
}

; declines: known.compare: all that %x can be is on one side of 15
define i1 @known.compare(i32 %a) {
  %x = and i32 %a, 15
  %r = icmp ult i32 %x, 15
  ret i1 %r
}

; declines: known.mask: 7 keeps all of the bits that %x can have, or none
define i32 @known.mask(i32 %a) {
  %x = lshr i32 %a, 28
  %r = and i32 %x, 7
  ret i32 %r
}

; declines: known.three-way: the answer depends on the order
define i1 @known.three-way(i32 %a, i32 %b) {
  %x = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  %r = icmp slt i8 %x, 5
  ret i1 %r
}

; declines: vector.extract: the lane %i is a constant within the vector
define i8 @vector.extract(<2 x i8> %a, i32 %i) {
  %r = extractelement <2 x i8> %a, i32 %i
  ret i8 %r
}

; declines: vector.insert: the lane 2 is a constant within the vector
define <2 x i8> @vector.insert() {
  %r = insertelement <2 x i8> zeroinitializer, i8 1, i32 2
  ret <2 x i8> %r
}

; declines: vector.shuffle: %x is used only here
define <2 x i8> @vector.shuffle(<2 x i8> %a, ptr %p) {
  %x = shufflevector <2 x i8> %a, <2 x i8> %a, <2 x i32> <i32 1, i32 0>
  store <2 x i8> %x, ptr %p
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  ret <2 x i8> %r
}

; declines: demand.lanes: the lane that is read is a constant one
define i8 @demand.lanes(<2 x i8> %a, i32 %i) {
  %r = extractelement <2 x i8> %a, i32 %i
  ret i8 %r
}

; declines: phi.same: every edge gives the same value
define i8 @phi.same(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %r = phi i8 [ 1, %entry ], [ 2, %side ]
  ret i8 %r
}

; declines: mem.constant-local: nothing else can write to %local
@primes = constant [4 x i8] c"\02\03\05\07"
define i8 @mem.constant-local(i64 %index) {
  %local = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr @primes, i64 4, i1 false)
  %place = getelementptr i8, ptr %local, i64 %index
  store i8 0, ptr %place
  %r = load i8, ptr %local
  ret i8 %r
}
