; fires: fp.minmax fp.fmuladd fp.convert.sat fp.half legalize.libcall
; run: @signed(2.5, -0.0) == -2.5
; run: @least(NaN, 3) == 3
; run: @least(3, NaN) == 3
; run: @muladd(2, 3, 0.5) == 6.5
; run: @clamp(1e20) == 2147483647
; run: @clamp(NaN) == 0
; run: @unsigned(-1) == 18446744073709551616
; run: @halves(2048, 1) == 2048
; run: @remainder(7.5, 2) == 1.5
define double @signed(double %a, double %b) {
  %r = call double @llvm.copysign.f64(double %a, double %b)
  ret double %r
}
define float @least(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}
define double @muladd(double %a, double %b, double %c) {
  %r = call double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %r
}
define i32 @clamp(double %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f64(double %a)
  ret i32 %r
}
define double @unsigned(i64 %a) {
  %r = uitofp i64 %a to double
  ret double %r
}
define float @halves(float %a, float %b) {
  %x = fptrunc float %a to half
  %y = fptrunc float %b to half
  %sum = fadd half %x, %y
  %r = fpext half %sum to float
  ret float %r
}
define double @remainder(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}
