; fires: emit.relax
; run: @cube(3, 1) == 27
; run: @cube(3, 0) == 3
define i256 @cube(i256 %x, i1 %wanted) {
  br i1 %wanted, label %long, label %short
long:
  %square = mul i256 %x, %x
  %r = mul i256 %square, %x
  ret i256 %r
short:
  ret i256 %x
}
