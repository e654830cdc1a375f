; targets: aarch64
; does-not-fire: vec.scalarize
; run: @saturated(0x7FFFFFFFFFFFFFFE, 5) == 0x7FFFFFFFFFFFFFFF
; run: @distance(0x0102030405060708, 0x0807060504030201) == 32
; run: @looked_up(0x201F11100F0100) == 0x0700090909070707
; run: @product(0x100000003, 0x200000005) == 0xB0000000F
define i64 @saturated(i64 %a, i64 %b) {
  %r = call i64 @llvm.aarch64.neon.sqadd.i64(i64 %a, i64 %b)
  ret i64 %r
}
define i32 @distance(i64 %a, i64 %b) {
  %x = bitcast i64 %a to <8 x i8>
  %y = bitcast i64 %b to <8 x i8>
  %each = call <8 x i8> @llvm.aarch64.neon.uabd.v8i8(<8 x i8> %x, <8 x i8> %y)
  %r = call i32 @llvm.aarch64.neon.uaddlv.i32.v8i8(<8 x i8> %each)
  ret i32 %r
}
define i64 @looked_up(i64 %bytes) {
  %indices = bitcast i64 %bytes to <8 x i8>
  %found = call <8 x i8> @llvm.aarch64.neon.tbl2.v8i8(<16 x i8> splat (i8 7), <16 x i8> splat (i8 9), <8 x i8> %indices)
  %r = bitcast <8 x i8> %found to i64
  ret i64 %r
}
define i64 @product(i64 %a, i64 %b) {
  %x = insertelement <2 x i64> zeroinitializer, i64 %a, i32 1
  %y = insertelement <2 x i64> zeroinitializer, i64 %b, i32 1
  %both = mul <2 x i64> %x, %y
  %r = extractelement <2 x i64> %both, i32 1
  ret i64 %r
}
