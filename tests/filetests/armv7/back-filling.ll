; The second float fills the gap that the double left, and the i64 skips an odd register.
; targets: armv7
; run: @mix(1.0, 2.0, 4.0, 8, 0x1000000000) == 68719476751.0
; fires: bank.arm.soft
define double @mix(float %a, double %b, float %c, i32 %n, i64 %wide) nounwind {
  %ac = fadd float %a, %c
  %long = fpext float %ac to double
  %sum = fadd double %long, %b
  %m = zext i32 %n to i64
  %both = add i64 %wide, %m
  %rest = urem i64 %both, %wide
  %all = or i64 %rest, %wide
  %more = sitofp i64 %all to double
  %r = fadd double %sum, %more
  ret double %r
}
; expect: x
