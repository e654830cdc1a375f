; targets: x86_64
; flags: -O0
; fires: x86.mmx x86.lanes
; run: @shift_words(0x8001800180018001, 1) == 0x0002000200020002
; run: @shift_words(-1, 16) == 0
; run: @upper_half(7) == 7
define i64 @shift_words(i64 %bits, i32 %count) {
  %value = bitcast i64 %bits to <1 x i64>
  %shifted = call <1 x i64> @llvm.x86.mmx.pslli.w(<1 x i64> %value, i32 %count)
  %r = bitcast <1 x i64> %shifted to i64
  ret i64 %r
}

define i32 @upper_half(i32 %x) {
  %whole = insertelement <8 x i32> zeroinitializer, i32 %x, i32 5
  %half = call <4 x i32> @llvm.x86.avx.vextractf128.si.256(<8 x i32> %whole, i8 1)
  %r = extractelement <4 x i32> %half, i32 1
  ret i32 %r
}
