; passes: instcombine

; declines: fp.commute: 2.000000e+00 is constant and 3.000000e+00 is not
define float @fp.commute(float %c) {
  %r = call float @llvm.fma.f32(float 2.0, float 3.0, float %c)
  ret float %r
}

; declines: fp.minmax.negated: %y is a negation
define float @fp.minmax.negated(float %a, float %b) {
  %x = fneg float %a
  %y = fsub float 0.0, %b
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

; declines: fp.minmax.nested: %x is the same operation
define float @fp.minmax.nested(float %a) {
  %x = call float @llvm.maxnum.f32(float %a, float 2.0)
  %r = call float @llvm.minnum.f32(float %x, float 1.0)
  ret float %r
}

; declines: fp.minmax.nested: 0x7FF4000000000000 and the second operand of %x are constants, and no signalling NaNs
define float @fp.minmax.nested.2(float %a) {
  %x = call float @llvm.minimum.f32(float %a, float 2.0)
  %r = call float @llvm.minimum.f32(float %x, float 0x7FF4000000000000)
  ret float %r
}

; declines: fp.fmuladd.fast: the call on %a, %b and %c is `fast`
define float @fp.fmuladd.fast(float %a, float %b, float %c) {
  %r = call reassoc contract float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; declines: fp.fma.negated: %b is a negation
define float @fp.fma.negated(float %a, float %b, float %c) {
  %x = fneg float %a
  %r = call float @llvm.fma.f32(float %x, float %b, float %c)
  ret float %r
}

; declines: fp.fma.square: %x and %y are the magnitude of one value
define float @fp.fma.square(float %a, float %b, float %c) {
  %x = call float @llvm.fabs.f32(float %a)
  %y = call float @llvm.fabs.f32(float %b)
  %r = call float @llvm.fma.f32(float %x, float %y, float %c)
  ret float %r
}

; declines: fp.fma.one: the factor -1.000000e+00 is 1.0
define float @fp.fma.one(float %a, float %c) {
  %r = call float @llvm.fma.f32(float %a, float -1.0, float %c)
  ret float %r
}

; declines: fp.powi.small: the exponent (-2) is -1 or 2
define float @fp.powi.small(float %a) {
  %r = call float @llvm.powi.f32.i32(float %a, i32 -2)
  ret float %r
}

; declines: fp.fabs.select: %s selects between constants
define float @fp.fabs.select(float %a, i1 %c) {
  %s = select i1 %c, float -1.0, float %a
  %r = call float @llvm.fabs.f32(float %s)
  ret float %r
}

; declines: fp.narrow: %w is used only here
define double @fp.narrow(float %a, ptr %p) {
  %w = fpext float %a to double
  store double %w, ptr %p
  %r = call double @llvm.floor.f64(double %w)
  ret double %r
}

; declines: fp.cos.sign: %x is a negation or a magnitude
define float @fp.cos.sign(float %a) {
  %x = fsub float -0.0, %a
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; declines: fp.sin.negated: %x is used only here
define float @fp.sin.negated(float %a, ptr %p) {
  %x = fneg float %a
  store float %x, ptr %p
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}
