; passes: instcombine
; does-not-fire: x86.shift.const x86.shift.count-lanes x86.varshift.all-out x86.varshift.const x86.pack.undef
; does-not-fire: x86.pack.const x86.round.packed x86.round.scalar x86.movmsk.undef x86.movmsk.const x86.movmsk.bool
; does-not-fire: x86.maskload.zero x86.maskload.const-mask x86.maskstore.zero x86.maskstore.const-mask
; does-not-fire: x86.bextr.empty x86.bextr.const x86.bzhi.const x86.cvtph2ps.const x86.cvtph2ps.lanes
; does-not-fire: x86.cmp.difference x86.arith.packed x86.arith.scalar x86.vpcom.const

declare <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float>, <16 x float>, i32)
declare <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32>, <4 x i32>)
declare <4 x float> @llvm.x86.avx.maskload.ps(ptr, <4 x i32>)

define <16 x float> @kept1(<16 x float> %a, <16 x float> %b) {
  %r = call <16 x float> @llvm.x86.avx512.add.ps.512(<16 x float> %a, <16 x float> %b, i32 8)
  ret <16 x float> %r
}

define <4 x i32> @kept2(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}

define <4 x float> @kept3(ptr %p, <4 x i32> %m) {
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %p, <4 x i32> %m)
  ret <4 x float> %r
}
