; fires: int.count int.swap int.funnel
; run: @count(0xF00F0001) == 9
; run: @reverse(0x12345678) == 0x1E6A2C48
; run: @funnel(0x12, 0x34, 12) == 0x23
define i32 @count(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}
define i32 @reverse(i32 %a) {
  %r = call i32 @llvm.bitreverse.i32(i32 %a)
  ret i32 %r
}
define i8 @funnel(i8 %a, i8 %b, i8 %c) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %c)
  ret i8 %r
}
