; fires: vec.reduce
; run: @sum(1e30) == 1
define float @sum(float %start) {
  %r = call float @llvm.vector.reduce.fadd.v4f32(float %start, <4 x float> <float 1.0, float 0xC6293E5940000000, float 0.5, float 0.5>)
  ret float %r
}
