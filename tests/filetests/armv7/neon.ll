; targets: armv7
; does-not-fire: vec.scalarize
; run: @look_up(0x1706050403020100, 0x0018170F10080107) == 0x0000170000000117
; run: @narrow(0x7FFF0018FFF00007) == 0xFF020000
; run: @split(0x0706050403020100) == 0x0705030107050301
define i64 @look_up(i64 %table, i64 %indices) {
  %t = bitcast i64 %table to <8 x i8>
  %i = bitcast i64 %indices to <8 x i8>
  %found = call <8 x i8> @llvm.arm.neon.vtbl3(<8 x i8> %t, <8 x i8> zeroinitializer, <8 x i8> %t, <8 x i8> %i)
  %r = bitcast <8 x i8> %found to i64
  ret i64 %r
}
define i32 @narrow(i64 %bits) {
  %half = bitcast i64 %bits to <4 x i16>
  %x = shufflevector <4 x i16> %half, <4 x i16> %half, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %n = call <8 x i8> @llvm.arm.neon.vqrshiftnsu.v8i8(<8 x i16> %x, <8 x i16> splat (i16 -4))
  %words = bitcast <8 x i8> %n to <2 x i32>
  %r = extractelement <2 x i32> %words, i32 1
  ret i32 %r
}
define i64 @split(i64 %bits) {
  %room = alloca [2 x i64]
  %second = getelementptr i64, ptr %room, i32 1
  store i64 %bits, ptr %room
  store i64 %bits, ptr %second
  %both = call { <8 x i8>, <8 x i8> } @llvm.arm.neon.vld2.v8i8.p0(ptr %room, i32 1)
  %odd = extractvalue { <8 x i8>, <8 x i8> } %both, 1
  %r = bitcast <8 x i8> %odd to i64
  ret i64 %r
}
