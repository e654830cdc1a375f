; passes: instcombine
; does-not-fire: fp.commute fp.minmax.negated fp.minmax.nested fp.fmuladd.fast fp.fma.negated fp.fma.square
; does-not-fire: fp.fma.one fp.powi.small fp.fabs.select fp.narrow fp.cos.sign fp.sin.negated

declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)
declare double @llvm.sqrt.f64(double)

define float @kept1(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

define float @kept2(float %a, float %b, float %c) {
  %x = fneg float %a
  %r = call float @llvm.fma.f32(float %x, float %b, float %c)
  ret float %r
}

define double @kept3(float %a) {
  %w = fpext float %a to double
  %r = call double @llvm.sqrt.f64(double %w)
  ret double %r
}
