; fires: fp.sign fp.convert
; run: @magnitude(0xBC00) == 0x3C00
; run: @convert(-1) == -1
; run: @convert(1267650600228229401496703205376) == 1267650600228229401496703205376
define i16 @magnitude(i16 %bits) {
  %x = bitcast i16 %bits to half
  %y = call half @llvm.fabs.f16(half %x)
  %r = bitcast half %y to i16
  ret i16 %r
}
define double @convert(i200 %x) {
  %r = sitofp i200 %x to double
  ret double %r
}
