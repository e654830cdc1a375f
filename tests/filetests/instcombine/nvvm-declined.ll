; passes: instcombine

; declines: nvvm.rounding: the function flushes float subnormals, as this form does
define float @nvvm.rounding(float %a) {
  %r = call float @llvm.nvvm.ceil.ftz.f(float %a)
  ret float %r
}

; declines: nvvm.rounding: the function flushes float subnormals, as this form does
define float @nvvm.rounding.2(float %a) "denormal-fp-math-f32"="dynamic" {
  %r = call float @llvm.nvvm.floor.ftz.f(float %a)
  ret float %r
}

; declines: nvvm.round: the function keeps float subnormals, as this form does
define float @nvvm.round(float %a) "nvptx-f32ftz"="true" {
  %r = call float @llvm.nvvm.round.f(float %a)
  ret float %r
}

; declines: nvvm.fabs: the function flushes float subnormals, as this form does
define float @nvvm.fabs(float %a) {
  %r = call float @llvm.nvvm.fabs.ftz.f32(float %a)
  ret float %r
}

; declines: nvvm.fma: the function keeps float subnormals, as this form does
define float @nvvm.fma(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign" {
  %r = call float @llvm.nvvm.fma.rn.f(float %a, float %b, float %c)
  ret float %r
}

; declines: nvvm.minmax: it is the plain form for `float` or `double`
define float @nvvm.minmax(float %a, float %b) {
  %r = call float @llvm.nvvm.fmin.nan.f(float %a, float %b)
  ret float %r
}

; declines: nvvm.sqrt: the function flushes float subnormals, as this form does
define float @nvvm.sqrt(float %a) {
  %r = call float @llvm.nvvm.sqrt.rn.ftz.f(float %a)
  ret float %r
}

; declines: nvvm.arith: the function flushes float subnormals, as this form does
define float @nvvm.arith(float %a, float %b) {
  %r = call float @llvm.nvvm.add.rn.ftz.f(float %a, float %b)
  ret float %r
}

; declines: nvvm.rcp: the function flushes float subnormals, as this form does
define float @nvvm.rcp(float %a) {
  %r = call float @llvm.nvvm.rcp.rn.ftz.f(float %a)
  ret float %r
}

; declines: nvvm.to-int: it turns NaN into 0, or %a is never NaN
define i32 @nvvm.to_int(double %a) {
  %r = call i32 @llvm.nvvm.d2i.rz(double %a)
  ret i32 %r
}

; declines: nvvm.from-int: it rounds %a to nearest, or is exact
define float @nvvm.from_int(i32 %a) {
  %r = call float @llvm.nvvm.i2f.rz(i32 %a)
  ret float %r
}

; declines: nvvm.from-int: it rounds %a to nearest, or is exact
define double @nvvm.from_int.2(i64 %a) {
  %r = call double @llvm.nvvm.ll2d.rz(i64 %a)
  ret double %r
}
