; flags: -limit-float-precision=12
; fires: fp.class fp.powi fp.limited fp.strict call.libm
; run: @is_negative_and_finite(-2.5) == 1
; run: @is_negative_and_finite(2.5) == 0
; run: @cube_inverse(2.0) == 0.125
; run: @thousandths_of_exp2(1.5) == 2828
; run: @strict_sum(1.5, 2.25) == 3.75
; run: @magnitude(-4.0) == 4.0
define i32 @is_negative_and_finite(double %x) {
  %is = call i1 @llvm.is.fpclass.f64(double %x, i32 56)
  %r = zext i1 %is to i32
  ret i32 %r
}

define double @cube_inverse(double %x) {
  %r = call double @llvm.powi.f64.i32(double %x, i32 -3)
  ret double %r
}

define i32 @thousandths_of_exp2(float %x) {
  %power = call float @llvm.exp2.f32(float %x)
  %scaled = fmul float %power, 1000.0
  %r = fptosi float %scaled to i32
  ret i32 %r
}

define double @strict_sum(double %a, double %b) strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret double %r
}

declare double @fabs(double) memory(none)

define double @magnitude(double %x) {
  %r = call double @fabs(double %x)
  ret double %r
}
