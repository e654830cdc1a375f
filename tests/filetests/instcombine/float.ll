; passes: instcombine
; fires: fp.commute fp.minmax.negated fp.minmax.nested fp.fmuladd.fast fp.fma.negated fp.fma.square
; fires: fp.fma.one fp.powi.small fp.fabs.select fp.narrow fp.cos.sign fp.sin.negated

declare float @llvm.minnum.f32(float, float)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.fabs.f32(float)
declare float @llvm.powi.f32.i32(float, i32)
declare double @llvm.floor.f64(double)
declare float @llvm.cos.f32(float)
declare float @llvm.sin.f32(float)

define float @fp.commute(float %a) {
  %r = call float @llvm.minnum.f32(float 1.0, float %a)
  ret float %r
}

define float @fp.minmax.negated(float %a, float %b) {
  %x = fneg float %a
  %y = fneg float %b
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define float @fp.minmax.nested(float %a) {
  %x = call float @llvm.minnum.f32(float %a, float 2.0)
  %r = call float @llvm.minnum.f32(float %x, float 1.0)
  ret float %r
}

define float @fp.fmuladd.fast(float %a, float %b, float %c) {
  %r = call fast float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

define float @fp.fma.negated(float %a, float %b, float %c) {
  %x = fneg float %a
  %y = fneg float %b
  %r = call float @llvm.fma.f32(float %x, float %y, float %c)
  ret float %r
}

define float @fp.fma.square(float %a, float %c) {
  %x = call float @llvm.fabs.f32(float %a)
  %r = call float @llvm.fma.f32(float %x, float %x, float %c)
  ret float %r
}

define float @fp.fma.one(float %a, float %c) {
  %r = call float @llvm.fma.f32(float %a, float 1.0, float %c)
  ret float %r
}

define float @fp.powi.small(float %a) {
  %r = call float @llvm.powi.f32.i32(float %a, i32 2)
  ret float %r
}

define float @fp.fabs.select(i1 %c) {
  %s = select i1 %c, float -1.0, float 2.0
  %r = call float @llvm.fabs.f32(float %s)
  ret float %r
}

define double @fp.narrow(float %a) {
  %w = fpext float %a to double
  %r = call double @llvm.floor.f64(double %w)
  ret double %r
}

define float @fp.cos.sign(float %a) {
  %x = fneg float %a
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}

define float @fp.sin.negated(float %a) {
  %x = fneg float %a
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare float @llvm.minnum.f32(float, float)
; expect: declare float @llvm.fmuladd.f32(float, float, float)
; expect: declare float @llvm.fma.f32(float, float, float)
; expect: declare float @llvm.fabs.f32(float)
; expect: declare float @llvm.powi.f32.i32(float, i32)
; expect: declare double @llvm.floor.f64(double)
; expect: declare float @llvm.cos.f32(float)
; expect: declare float @llvm.sin.f32(float)
; expect: define float @fp.commute(float %a) {
; expect:   %r = call float @llvm.minnum.f32(float %a, float 1.000000e+00)
; expect:   ret float %r
; expect: }
; expect: define float @fp.minmax.negated(float %a, float %b) {
; expect:   %1 = call float @llvm.maxnum.f32(float %a, float %b)
; expect:   %r = fneg float %1
; expect:   ret float %r
; expect: }
; expect: define float @fp.minmax.nested(float %a) {
; expect:   %r = call float @llvm.minnum.f32(float %a, float 1.000000e+00)
; expect:   ret float %r
; expect: }
; expect: define float @fp.fmuladd.fast(float %a, float %b, float %c) {
; expect:   %1 = fmul fast float %a, %b
; expect:   %r = fadd fast float %1, %c
; expect:   ret float %r
; expect: }
; expect: define float @fp.fma.negated(float %a, float %b, float %c) {
; expect:   %r = call float @llvm.fma.f32(float %a, float %b, float %c)
; expect:   ret float %r
; expect: }
; expect: define float @fp.fma.square(float %a, float %c) {
; expect:   %r = call float @llvm.fma.f32(float %a, float %a, float %c)
; expect:   ret float %r
; expect: }
; expect: define float @fp.fma.one(float %a, float %c) {
; expect:   %r = fadd float %a, %c
; expect:   ret float %r
; expect: }
; expect: define float @fp.powi.small(float %a) {
; expect:   %r = fmul float %a, %a
; expect:   ret float %r
; expect: }
; expect: define float @fp.fabs.select(i1 %c) {
; expect:   %r = select i1 %c, float 1.000000e+00, float 2.000000e+00
; expect:   ret float %r
; expect: }
; expect: define double @fp.narrow(float %a) {
; expect:   %1 = call float @llvm.floor.f32(float %a)
; expect:   %r = fpext float %1 to double
; expect:   ret double %r
; expect: }
; expect: define float @fp.cos.sign(float %a) {
; expect:   %r = call float @llvm.cos.f32(float %a)
; expect:   ret float %r
; expect: }
; expect: define float @fp.sin.negated(float %a) {
; expect:   %1 = call float @llvm.sin.f32(float %a)
; expect:   %r = fneg float %1
; expect:   ret float %r
; expect: }
; expect: declare float @llvm.maxnum.f32(float, float)
; expect: declare float @llvm.floor.f32(float)
