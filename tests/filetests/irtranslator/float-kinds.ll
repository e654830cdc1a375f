; flags: -O0
; fires: fp.arith fp.sqrt fp.round fp.trans fp.math fp.fma fp.half.convert fp.extra
; run: @hypotenuse(3.0, 4.0) == 5.0
; run: @nearest_even(2.5) == 2.0
; run: @power_of_two(5.0) == 32.0
; run: @scaled(1.5, 3) == 12.0
; The product is 1 - 2^-54, which only a single rounding keeps.
; run: @fused(1.0000000074505806, 0.9999999925494194, -1.0) == -5.551115123125783e-17
; Through float, this would round twice and give 0x3C00.
; run: @to_half(1.0004882821813226) == 0x3C01
; run: @as_long(-2.5) == -2
define double @hypotenuse(double %a, double %b) {
  %aa = fmul double %a, %a
  %bb = fmul double %b, %b
  %sum = fadd double %aa, %bb
  %r = call double @llvm.sqrt.f64(double %sum)
  ret double %r
}

define double @nearest_even(double %x) {
  %r = call double @llvm.rint.f64(double %x)
  ret double %r
}

define float @power_of_two(float %x) {
  %r = call float @llvm.exp2.f32(float %x)
  ret float %r
}

define double @scaled(double %x, i32 %n) {
  %r = call double @llvm.ldexp.f64.i32(double %x, i32 %n)
  ret double %r
}

define double @fused(double %a, double %b, double %c) {
  %r = call double @llvm.fma.f64(double %a, double %b, double %c)
  ret double %r
}

define i16 @to_half(double %x) {
  %r = call i16 @llvm.convert.to.fp16.f64(double %x)
  ret i16 %r
}

define i32 @as_long(double %x) {
  %r = call i32 @llvm.lrint.i32.f64(double %x)
  ret i32 %r
}
