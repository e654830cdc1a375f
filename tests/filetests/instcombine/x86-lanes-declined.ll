; passes: instcombine
; does-not-fire: x86.sse4a.lanes x86.cvt.low-lane x86.comi.low-lane x86.scalar.lanes x86.pclmul.undef
; does-not-fire: x86.pclmul.lanes support.demanded

declare <4 x float> @llvm.x86.sse.min.ss(<4 x float>, <4 x float>)

define <4 x float> @kept1(<4 x float> %a, float %x, <4 x float> %b) {
  %c = insertelement <4 x float> %a, float %x, i32 1
  %r = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %c, <4 x float> %b)
  ret <4 x float> %r
}
