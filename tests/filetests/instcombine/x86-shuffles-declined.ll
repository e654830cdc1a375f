; passes: instcombine
; does-not-fire: x86.insertps.zero x86.insertps.shuffle x86.sse4a.out-of-range x86.sse4a.bytes x86.sse4a.const
; does-not-fire: x86.sse4a.immediate x86.sse4a.zero x86.pshufb.const-mask x86.vpermil.const-mask x86.vperm.const-mask
; does-not-fire: x86.blendv.same x86.blendv.const-mask x86.blendv.bool

declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare <4 x float> @llvm.x86.sse41.blendvps(<4 x float>, <4 x float>, <4 x float>)

define <16 x i8> @kept1(<16 x i8> %a, <16 x i8> %m) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> %m)
  ret <16 x i8> %r
}

define <4 x float> @kept2(<4 x float> %a, <4 x float> %b, <4 x float> %m) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> %m)
  ret <4 x float> %r
}
