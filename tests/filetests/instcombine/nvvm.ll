; passes: instcombine
; fires: nvvm.rounding nvvm.round nvvm.fabs nvvm.fma nvvm.minmax nvvm.sqrt nvvm.arith nvvm.rcp nvvm.to-int
; fires: nvvm.from-int

declare double @llvm.nvvm.ceil.d(double)
declare double @llvm.nvvm.round.d(double)
declare double @llvm.nvvm.fabs.d(double)
declare double @llvm.nvvm.fma.rn.d(double, double, double)
declare double @llvm.nvvm.fmin.d(double, double)
declare double @llvm.nvvm.sqrt.rn.d(double)
declare double @llvm.nvvm.add.rn.d(double, double)
declare double @llvm.nvvm.rcp.rn.d(double)
declare i32 @llvm.nvvm.f2i.rz(float)
declare float @llvm.nvvm.i2f.rn(i32)

define double @nvvm.rounding(double %a) {
  %r = call double @llvm.nvvm.ceil.d(double %a)
  ret double %r
}

define double @nvvm.round(double %a) {
  %r = call double @llvm.nvvm.round.d(double %a)
  ret double %r
}

define double @nvvm.fabs(double %a) {
  %r = call double @llvm.nvvm.fabs.d(double %a)
  ret double %r
}

define double @nvvm.fma(double %a, double %b, double %c) {
  %r = call double @llvm.nvvm.fma.rn.d(double %a, double %b, double %c)
  ret double %r
}

define double @nvvm.minmax(double %a, double %b) {
  %r = call double @llvm.nvvm.fmin.d(double %a, double %b)
  ret double %r
}

define double @nvvm.sqrt(double %a) {
  %r = call double @llvm.nvvm.sqrt.rn.d(double %a)
  ret double %r
}

define double @nvvm.arith(double %a, double %b) {
  %r = call double @llvm.nvvm.add.rn.d(double %a, double %b)
  ret double %r
}

define double @nvvm.rcp(double %a) {
  %r = call double @llvm.nvvm.rcp.rn.d(double %a)
  ret double %r
}

define i32 @nvvm.to_int(float %a) {
  %r = call i32 @llvm.nvvm.f2i.rz(float %a)
  ret i32 %r
}

define float @nvvm.from_int(i32 %a) {
  %r = call float @llvm.nvvm.i2f.rn(i32 %a)
  ret float %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare double @llvm.nvvm.ceil.d(double)
; expect: declare double @llvm.nvvm.round.d(double)
; expect: declare double @llvm.nvvm.fabs.d(double)
; expect: declare double @llvm.nvvm.fma.rn.d(double, double, double)
; expect: declare double @llvm.nvvm.fmin.d(double, double)
; expect: declare double @llvm.nvvm.sqrt.rn.d(double)
; expect: declare double @llvm.nvvm.add.rn.d(double, double)
; expect: declare double @llvm.nvvm.rcp.rn.d(double)
; expect: declare i32 @llvm.nvvm.f2i.rz(float)
; expect: declare float @llvm.nvvm.i2f.rn(i32)
; expect: define double @nvvm.rounding(double %a) {
; expect:   %r = call double @llvm.ceil.f64(double %a)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.round(double %a) {
; expect:   %r = call double @llvm.roundeven.f64(double %a)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.fabs(double %a) {
; expect:   %r = call double @llvm.fabs.f64(double %a)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.fma(double %a, double %b, double %c) {
; expect:   %r = call double @llvm.fma.f64(double %a, double %b, double %c)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.minmax(double %a, double %b) {
; expect:   %r = call double @llvm.minnum.f64(double %a, double %b)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.sqrt(double %a) {
; expect:   %r = call double @llvm.sqrt.f64(double %a)
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.arith(double %a, double %b) {
; expect:   %r = fadd double %a, %b
; expect:   ret double %r
; expect: }
; expect: define double @nvvm.rcp(double %a) {
; expect:   %r = fdiv double 1.000000e+00, %a
; expect:   ret double %r
; expect: }
; expect: define i32 @nvvm.to_int(float %a) {
; expect:   %r = call i32 @llvm.fptosi.sat.i32.f32(float %a)
; expect:   ret i32 %r
; expect: }
; expect: define float @nvvm.from_int(i32 %a) {
; expect:   %r = sitofp i32 %a to float
; expect:   ret float %r
; expect: }
; expect: declare double @llvm.ceil.f64(double)
; expect: declare double @llvm.roundeven.f64(double)
; expect: declare double @llvm.fabs.f64(double)
; expect: declare double @llvm.fma.f64(double, double, double)
; expect: declare double @llvm.minnum.f64(double, double)
; expect: declare double @llvm.sqrt.f64(double)
; expect: declare i32 @llvm.fptosi.sat.i32.f32(float)
