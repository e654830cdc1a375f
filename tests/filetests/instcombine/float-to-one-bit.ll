; A signed number of one bit is 0 or -1.
; run: @fraction() == 0
; run: @minus_one() == 1
; run: @clamped() == 2
define i1 @fraction() {
  %r = fptosi double 0.5 to i1
  ret i1 %r
}

define i1 @minus_one() {
  %r = fptosi double -1.5 to i1
  ret i1 %r
}

define i2 @clamped() {
  %both = call <2 x i1> @llvm.fptosi.sat.v2i1.v2f64(<2 x double> <double 7.0, double -7.0>)
  %r = bitcast <2 x i1> %both to i2
  ret i2 %r
}
