; fires: int.minmax int.overflow int.sat
; run: @least(-1, 1) == -1
; run: @clamped(4000, 100) == 4095
; run: @clamped(-4000, -100) == -4096
; run: @overflows(100, 82) == 1
; run: @overflows(100, 81) == 0
define i128 @least(i128 %a, i128 %b) {
  %r = call i128 @llvm.smin.i128(i128 %a, i128 %b)
  ret i128 %r
}
define i13 @clamped(i13 %a, i13 %b) {
  %r = call i13 @llvm.sadd.sat.i13(i13 %a, i13 %b)
  ret i13 %r
}
define i1 @overflows(i13 %a, i13 %b) {
  %both = call { i13, i1 } @llvm.umul.with.overflow.i13(i13 %a, i13 %b)
  %r = extractvalue { i13, i1 } %both, 1
  ret i1 %r
}
