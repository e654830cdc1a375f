; passes: instcombine
; fires: x86.shift.const x86.shift.count-lanes x86.varshift.all-out x86.varshift.const x86.pack.undef
; fires: x86.pack.const x86.round.packed x86.round.scalar x86.movmsk.undef x86.movmsk.const x86.movmsk.bool
; fires: x86.maskload.zero x86.maskload.const-mask x86.maskstore.zero x86.maskstore.const-mask
; fires: x86.bextr.empty x86.bextr.const x86.bzhi.const x86.cvtph2ps.const x86.cvtph2ps.lanes
; fires: x86.cmp.difference x86.arith.packed x86.arith.scalar x86.vpcom.const

declare <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32>, i32)
declare <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32>, <4 x i32>)
declare <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32>, <4 x i32>)
declare <4 x float> @llvm.x86.sse41.round.ps(<4 x float>, i32)
declare <4 x float> @llvm.x86.sse41.round.ss(<4 x float>, <4 x float>, i32)
declare i32 @llvm.x86.sse.movmsk.ps(<4 x float>)
declare <4 x float> @llvm.x86.avx.maskload.ps(ptr, <4 x i32>)
declare void @llvm.x86.avx.maskstore.ps(ptr, <4 x i32>, <4 x float>)
declare i32 @llvm.x86.bmi.bextr.32(i32, i32)
declare i32 @llvm.x86.bmi.bzhi.32(i32, i32)
declare <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16>)
declare <4 x i1> @llvm.x86.avx512.cmp.ps.128(<4 x float>, <4 x float>, i32)
declare <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float>, <16 x float>, i32)
declare <4 x float> @llvm.x86.avx512.mask.add.ss.round(<4 x float>, <4 x float>, <4 x float>, i8, i32)
declare <4 x i32> @llvm.x86.xop.vpcomd(<4 x i32>, <4 x i32>, i8)

define <4 x i32> @x86.shift.const(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32> %a, i32 3)
  ret <4 x i32> %r
}

define <4 x i32> @x86.shift.count_lanes(<4 x i32> %b, i32 %x, <4 x i32> %a) {
  %c = insertelement <4 x i32> %b, i32 %x, i32 3
  %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %a, <4 x i32> %c)
  ret <4 x i32> %r
}

define <4 x i32> @x86.varshift.all_out(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %a, <4 x i32> <i32 32, i32 33, i32 64, i32 99>)
  ret <4 x i32> %r
}

define <4 x i32> @x86.varshift.const(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32> %a, <4 x i32> <i32 0, i32 1, i32 2, i32 31>)
  ret <4 x i32> %r
}

define <8 x i16> @x86.pack.undef() {
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> undef, <4 x i32> undef)
  ret <8 x i16> %r
}

define <8 x i16> @x86.pack.const() {
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> <i32 1, i32 -70000, i32 70000, i32 4>, <4 x i32> zeroinitializer)
  ret <8 x i16> %r
}

define <4 x float> @x86.round.packed(<4 x float> %a) {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 1)
  ret <4 x float> %r
}

define <4 x float> @x86.round.scalar(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.round.ss(<4 x float> %a, <4 x float> %b, i32 2)
  ret <4 x float> %r
}

define i32 @x86.movmsk.undef() {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> undef)
  ret i32 %r
}

define i32 @x86.movmsk.const() {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> <float -1.0, float 1.0, float -0.0, float 2.0>)
  ret i32 %r
}

define i32 @x86.movmsk.bool(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %a)
  ret i32 %r
}

define <4 x float> @x86.maskload.zero(ptr %p) {
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %p, <4 x i32> zeroinitializer)
  ret <4 x float> %r
}

define <4 x float> @x86.maskload.const_mask(ptr %p) {
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %p, <4 x i32> <i32 -1, i32 0, i32 0, i32 -1>)
  ret <4 x float> %r
}

define void @x86.maskstore.zero(ptr %p, <4 x float> %a) {
  call void @llvm.x86.avx.maskstore.ps(ptr %p, <4 x i32> zeroinitializer, <4 x float> %a)
  ret void
}

define void @x86.maskstore.const_mask(ptr %p, <4 x float> %a) {
  call void @llvm.x86.avx.maskstore.ps(ptr %p, <4 x i32> <i32 -1, i32 0, i32 0, i32 -1>, <4 x float> %a)
  ret void
}

define i32 @x86.bextr.empty(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 %a, i32 5)
  ret i32 %r
}

define i32 @x86.bextr.const() {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 4660, i32 2052)
  ret i32 %r
}

define i32 @x86.bzhi.const(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %a, i32 40)
  ret i32 %r
}

define <4 x float> @x86.cvtph2ps.const() {
  %r = call <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16> <i16 15360, i16 0, i16 -16384, i16 0, i16 0, i16 0, i16 0, i16 0>)
  ret <4 x float> %r
}

define <4 x float> @x86.cvtph2ps.lanes(<8 x i16> %a) {
  %r = call <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16> %a)
  ret <4 x float> %r
}

define <4 x i1> @x86.cmp.difference(<4 x float> %a, <4 x float> %b) {
  %d = fsub ninf <4 x float> %a, %b
  %r = call <4 x i1> @llvm.x86.avx512.cmp.ps.128(<4 x float> %d, <4 x float> zeroinitializer, i32 1)
  ret <4 x i1> %r
}

define <16 x float> @x86.arith.packed(<16 x float> %a, <16 x float> %b) {
  %r = call <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float> %a, <16 x float> %b, i32 4)
  ret <16 x float> %r
}

define <4 x float> @x86.arith.scalar(<4 x float> %a, <4 x float> %b, <4 x float> %c, i8 %m) {
  %r = call <4 x float> @llvm.x86.avx512.mask.add.ss.round(<4 x float> %a, <4 x float> %b, <4 x float> %c, i8 %m, i32 4)
  ret <4 x float> %r
}

define <4 x i32> @x86.vpcom.const(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.xop.vpcomd(<4 x i32> %a, <4 x i32> %b, i8 0)
  ret <4 x i32> %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32>, i32)
; expect: declare <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32>, <4 x i32>)
; expect: declare <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32>, <4 x i32>)
; expect: declare <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32>, <4 x i32>)
; expect: declare <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32>, <4 x i32>)
; expect: declare <4 x float> @llvm.x86.sse41.round.ps(<4 x float>, i32)
; expect: declare <4 x float> @llvm.x86.sse41.round.ss(<4 x float>, <4 x float>, i32)
; expect: declare i32 @llvm.x86.sse.movmsk.ps(<4 x float>)
; expect: declare <4 x float> @llvm.x86.avx.maskload.ps(ptr, <4 x i32>)
; expect: declare void @llvm.x86.avx.maskstore.ps(ptr, <4 x i32>, <4 x float>)
; expect: declare i32 @llvm.x86.bmi.bextr.32(i32, i32)
; expect: declare i32 @llvm.x86.bmi.bzhi.32(i32, i32)
; expect: declare <4 x float> @llvm.x86.vcvtph2ps.128(<8 x i16>)
; expect: declare <4 x i1> @llvm.x86.avx512.cmp.ps.128(<4 x float>, <4 x float>, i32)
; expect: declare <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float>, <16 x float>, i32)
; expect: declare <4 x float> @llvm.x86.avx512.mask.add.ss.round(<4 x float>, <4 x float>, <4 x float>, i8, i32)
; expect: declare <4 x i32> @llvm.x86.xop.vpcomd(<4 x i32>, <4 x i32>, i8)
; expect: define <4 x i32> @x86.shift.const(<4 x i32> %a) {
; expect:   %r = shl <4 x i32> %a, splat (i32 3)
; expect:   ret <4 x i32> %r
; expect: }
; expect: define <4 x i32> @x86.shift.count_lanes(<4 x i32> %b, i32 %x, <4 x i32> %a) {
; expect:   %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %a, <4 x i32> %b)
; expect:   ret <4 x i32> %r
; expect: }
; expect: define <4 x i32> @x86.varshift.all_out(<4 x i32> %a) {
; expect:   ret <4 x i32> zeroinitializer
; expect: }
; expect: define <4 x i32> @x86.varshift.const(<4 x i32> %a) {
; expect:   %r = lshr <4 x i32> %a, <i32 0, i32 1, i32 2, i32 31>
; expect:   ret <4 x i32> %r
; expect: }
; expect: define <8 x i16> @x86.pack.undef() {
; expect:   ret <8 x i16> undef
; expect: }
; expect: define <8 x i16> @x86.pack.const() {
; expect:   ret <8 x i16> <i16 1, i16 -32768, i16 32767, i16 4, i16 0, i16 0, i16 0, i16 0>
; expect: }
; expect: define <4 x float> @x86.round.packed(<4 x float> %a) {
; expect:   %r = call <4 x float> @llvm.floor.v4f32(<4 x float> %a)
; expect:   ret <4 x float> %r
; expect: }
; expect: define <4 x float> @x86.round.scalar(<4 x float> %a, <4 x float> %b) {
; expect:   %1 = extractelement <4 x float> %b, i64 0
; expect:   %2 = call float @llvm.ceil.f32(float %1)
; expect:   %r = insertelement <4 x float> %a, float %2, i64 0
; expect:   ret <4 x float> %r
; expect: }
; expect: define i32 @x86.movmsk.undef() {
; expect:   ret i32 0
; expect: }
; expect: define i32 @x86.movmsk.const() {
; expect:   ret i32 5
; expect: }
; expect: define i32 @x86.movmsk.bool(<4 x float> %a) {
; expect:   %1 = bitcast <4 x float> %a to <4 x i32>
; expect:   %2 = icmp slt <4 x i32> %1, zeroinitializer
; expect:   %3 = bitcast <4 x i1> %2 to i4
; expect:   %r = zext i4 %3 to i32
; expect:   ret i32 %r
; expect: }
; expect: define <4 x float> @x86.maskload.zero(ptr %p) {
; expect:   ret <4 x float> zeroinitializer
; expect: }
; expect: define <4 x float> @x86.maskload.const_mask(ptr %p) {
; expect:   %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %p, <4 x i1> <i1 true, i1 false, i1 false, i1 true>, <4 x float> zeroinitializer)
; expect:   ret <4 x float> %r
; expect: }
; expect: define void @x86.maskstore.zero(ptr %p, <4 x float> %a) {
; expect:   ret void
; expect: }
; expect: define void @x86.maskstore.const_mask(ptr %p, <4 x float> %a) {
; expect:   call void @llvm.masked.store.v4f32.p0(<4 x float> %a, ptr %p, <4 x i1> <i1 true, i1 false, i1 false, i1 true>)
; expect:   ret void
; expect: }
; expect: define i32 @x86.bextr.empty(i32 %a) {
; expect:   ret i32 0
; expect: }
; expect: define i32 @x86.bextr.const() {
; expect:   ret i32 35
; expect: }
; expect: define i32 @x86.bzhi.const(i32 %a) {
; expect:   ret i32 %a
; expect: }
; expect: define <4 x float> @x86.cvtph2ps.const() {
; expect:   ret <4 x float> <float 1.000000e+00, float 0.000000e+00, float -2.000000e+00, float 0.000000e+00>
; expect: }
; expect: define <4 x float> @x86.cvtph2ps.lanes(<8 x i16> %a) {
; expect:   %1 = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; expect:   %2 = bitcast <4 x i16> %1 to <4 x half>
; expect:   %r = fpext <4 x half> %2 to <4 x float>
; expect:   ret <4 x float> %r
; expect: }
; expect: define <4 x i1> @x86.cmp.difference(<4 x float> %a, <4 x float> %b) {
; expect:   %r = call <4 x i1> @llvm.x86.avx512.cmp.ps.128(<4 x float> %a, <4 x float> %b, i32 1)
; expect:   ret <4 x i1> %r
; expect: }
; expect: define <16 x float> @x86.arith.packed(<16 x float> %a, <16 x float> %b) {
; expect:   %r = fadd <16 x float> %a, %b
; expect:   ret <16 x float> %r
; expect: }
; expect: define <4 x float> @x86.arith.scalar(<4 x float> %a, <4 x float> %b, <4 x float> %c, i8 %m) {
; expect:   %1 = extractelement <4 x float> %a, i64 0
; expect:   %2 = extractelement <4 x float> %b, i64 0
; expect:   %3 = fadd float %1, %2
; expect:   %4 = trunc i8 %m to i1
; expect:   %5 = extractelement <4 x float> %c, i64 0
; expect:   %6 = select i1 %4, float %3, float %5
; expect:   %r = insertelement <4 x float> %a, float %6, i64 0
; expect:   ret <4 x float> %r
; expect: }
; expect: define <4 x i32> @x86.vpcom.const(<4 x i32> %a, <4 x i32> %b) {
; expect:   %1 = icmp slt <4 x i32> %a, %b
; expect:   %r = sext <4 x i1> %1 to <4 x i32>
; expect:   ret <4 x i32> %r
; expect: }
; expect: declare <4 x float> @llvm.floor.v4f32(<4 x float>)
; expect: declare float @llvm.ceil.f32(float)
; expect: declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, <4 x i1>, <4 x float>)
; expect: declare void @llvm.masked.store.v4f32.p0(<4 x float>, ptr, <4 x i1>)
