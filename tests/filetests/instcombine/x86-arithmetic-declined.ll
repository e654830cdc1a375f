; passes: instcombine

; declines: x86.shift.const: the count %n is constant
define <4 x i32> @x86.shift.const(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %a, <4 x i32> %n)
  ret <4 x i32> %r
}

; declines: x86.shift.count-lanes: the upper half of the count %c can be simplified
define <4 x i32> @x86.shift.count_lanes(<4 x i32> %a, <4 x i32> %n, i32 %x) {
  %c = insertelement <4 x i32> %n, i32 %x, i32 1
  %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %a, <4 x i32> %c)
  ret <4 x i32> %r
}

; declines: x86.varshift.all-out: every count in <i32 32, i32 33, i32 31, i32 99> is at least 32
define <4 x i32> @x86.varshift.all_out(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %a, <4 x i32> <i32 32, i32 33, i32 31, i32 99>)
  ret <4 x i32> %r
}

; declines: x86.varshift.all-out: the shift is a logical one
define <4 x i32> @x86.varshift.all_out.2(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx2.psrav.d(<4 x i32> %a, <4 x i32> splat (i32 32))
  ret <4 x i32> %r
}

; declines: x86.varshift.const: every count in <i32 0, i32 1, i32 2, i32 32> is below 32
define <4 x i32> @x86.varshift.const(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32> %a, <4 x i32> <i32 0, i32 1, i32 2, i32 32>)
  ret <4 x i32> %r
}

; declines: x86.pack.undef: %b is undef
define <8 x i16> @x86.pack.undef(<4 x i32> %b) {
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> undef, <4 x i32> %b)
  ret <8 x i16> %r
}

; declines: x86.pack.const: %b is constant
define <8 x i16> @x86.pack.const(<4 x i32> %b) {
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> zeroinitializer, <4 x i32> %b)
  ret <8 x i16> %r
}

; declines: x86.round.packed: the control (4) is 1 or 2
define <4 x float> @x86.round.packed(<4 x float> %a) {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 4)
  ret <4 x float> %r
}

; declines: x86.round.packed: the exception operand is 4
define <16 x float> @x86.round.packed.2(<16 x float> %a, <16 x float> %b, i16 %m) {
  %r = call <16 x float> @llvm.x86.avx512.mask.rndscale.ps.512(<16 x float> %a, i32 1, <16 x float> %b, i16 %m, i32 8)
  ret <16 x float> %r
}

; declines: x86.round.scalar: the control (3) is 1 or 2
define <4 x float> @x86.round.scalar(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.round.ss(<4 x float> %a, <4 x float> %b, i32 3)
  ret <4 x float> %r
}

; declines: x86.movmsk.undef: the operand is undef
define i32 @x86.movmsk.undef() {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> <float undef, float -1.0, float undef, float undef>)
  ret i32 %r
}

; declines: x86.movmsk.const: <i64 -1> is a constant vector
define i32 @x86.movmsk.const() {
  %r = call i32 @llvm.x86.mmx.pmovmskb(<1 x i64> <i64 -1>)
  ret i32 %r
}

; declines: x86.movmsk.bool: %a is a vector of several lanes
define i32 @x86.movmsk.bool(<1 x i64> %a) {
  %r = call i32 @llvm.x86.mmx.pmovmskb(<1 x i64> %a)
  ret i32 %r
}

; declines: x86.maskload.zero: the mask <i32 0, i32 0, i32 -2147483648, i32 0> has no sign bit set
define <4 x float> @x86.maskload.zero(ptr %p) {
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %p, <4 x i32> <i32 0, i32 0, i32 -2147483648, i32 0>)
  ret <4 x float> %r
}

; declines: x86.maskload.const-mask: the mask %m is constant or extends booleans
define <4 x float> @x86.maskload.const_mask(<4 x i1> %c, ptr %p) {
  %m = zext <4 x i1> %c to <4 x i32>
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %p, <4 x i32> %m)
  ret <4 x float> %r
}

; declines: x86.maskstore.zero: the mask <i32 0, i32 -1, i32 0, i32 0> has no sign bit set
define void @x86.maskstore.zero(ptr %p) {
  call void @llvm.x86.avx.maskstore.ps(ptr %p, <4 x i32> <i32 0, i32 -1, i32 0, i32 0>, <4 x float> zeroinitializer)
  ret void
}

; declines: x86.maskstore.const-mask: the mask %m is constant or extends booleans
define void @x86.maskstore.const_mask(<4 x i32> %m, ptr %p) {
  call void @llvm.x86.avx.maskstore.ps(ptr %p, <4 x i32> %m, <4 x float> zeroinitializer)
  ret void
}

; declines: x86.bextr.empty: the control 287 has length 0, or starts at bit 32 or later
define i32 @x86.bextr.empty(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 %a, i32 287)
  ret i32 %r
}

; declines: x86.bextr.const: %a is constant
define i32 @x86.bextr.const(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 %a, i32 2052)
  ret i32 %r
}

; declines: x86.bzhi.const: %a is constant, as the index 31 keeps some of its bits
define i32 @x86.bzhi.const(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %a, i32 31)
  ret i32 %r
}

; declines: x86.bzhi.const: the index %index is constant
define i32 @x86.bzhi.const.2(i32 %index) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 7, i32 %index)
  ret i32 %r
}

; declines: x86.cvtph2ps.const: %a is constant
define <4 x float> @x86.cvtph2ps.const(<8 x i16> %a) {
  %r = call <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16> %a)
  ret <4 x float> %r
}

; declines: x86.cvtph2ps.lanes: it is not `strictfp`
define <4 x float> @x86.cvtph2ps.lanes(<8 x i16> %a) strictfp {
  %r = call <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16> %a) strictfp
  ret <4 x float> %r
}

; declines: x86.cmp.difference: the subtraction is `ninf`
define <4 x i1> @x86.cmp.difference(<4 x float> %a, <4 x float> %b, <4 x i1> %m) {
  %d = fsub nnan <4 x float> %a, %b
  %r = call <4 x i1> @llvm.x86.avx512.mask.cmp.ps.128(<4 x float> %d, <4 x float> zeroinitializer, i32 1, <4 x i1> %m)
  ret <4 x i1> %r
}

; declines: x86.cmp.difference: a subnormal difference is not flushed to zero
define <4 x i1> @x86.cmp.difference.2(<4 x float> %a, <4 x float> %b, <4 x i1> %m) "denormal-fp-math"="preserve-sign,ieee" {
  %d = fsub ninf <4 x float> %a, %b
  %r = call <4 x i1> @llvm.x86.avx512.mask.cmp.ps.128(<4 x float> %d, <4 x float> zeroinitializer, i32 1, <4 x i1> %m)
  ret <4 x i1> %r
}

; declines: x86.arith.packed: the rounding operand (8) asks for the current mode, 4
define <16 x float> @x86.arith.packed(<16 x float> %a, <16 x float> %b) {
  %r = call <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float> %a, <16 x float> %b, i32 8)
  ret <16 x float> %r
}

; declines: x86.arith.packed: it is not `strictfp`
define <16 x float> @x86.arith.packed.2(<16 x float> %a, <16 x float> %b) strictfp {
  %r = call <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float> %a, <16 x float> %b, i32 4) strictfp
  ret <16 x float> %r
}

; declines: x86.arith.scalar: the rounding operand (9) asks for the current mode, 4
define <4 x float> @x86.arith.scalar(<4 x float> %a, <4 x float> %b, <4 x float> %c, i8 %m) {
  %r = call <4 x float> @llvm.x86.avx512.mask.add.ss.round(<4 x float> %a, <4 x float> %b, <4 x float> %c, i8 %m, i32 9)
  ret <4 x float> %r
}
