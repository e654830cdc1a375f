; targets: aarch64
; `vmla_f32` and `vmls_f32` round once: 4097 squared is 16785409, which a float would round down by one.
; run: @added(4097, -16785408) == 1
; run: @subtracted(4097, 16785408) == -1
define float @added(float %x, float %z) {
  %a = insertelement <2 x float> zeroinitializer, float %x, i32 1
  %c = insertelement <2 x float> zeroinitializer, float %z, i32 1
  %sum = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %a, <2 x float> %a, <2 x float> %c)
  %r = extractelement <2 x float> %sum, i32 1
  ret float %r
}

define float @subtracted(float %x, float %z) {
  %a = insertelement <2 x float> zeroinitializer, float %x, i32 1
  %c = insertelement <2 x float> zeroinitializer, float %z, i32 1
  %minus = fneg <2 x float> %a
  %sum = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %minus, <2 x float> %a, <2 x float> %c)
  %r = extractelement <2 x float> %sum, i32 1
  ret float %r
}
