; These take a mask and a pass-through, which the folds of their unmasked namesakes know nothing of.
; passes: instcombine
; does-not-fire: x86.shift.const x86.pshufb.const-mask
define <16 x i32> @shift(<16 x i32> %a, <16 x i32> %kept, i16 %m) {
  %r = call <16 x i32> @llvm.x86.avx512.mask.psll.d(<16 x i32> %a, <4 x i32> zeroinitializer, <16 x i32> %kept, i16 %m)
  ret <16 x i32> %r
}

define <16 x i8> @shuffle(<16 x i8> %a, <16 x i8> %kept, i16 %m) {
  %r = call <16 x i8> @llvm.x86.avx512.mask.pshuf.b.128(<16 x i8> %a, <16 x i8> zeroinitializer, <16 x i8> %kept, i16 %m)
  ret <16 x i8> %r
}

declare <16 x i32> @llvm.x86.avx512.mask.psll.d(<16 x i32>, <4 x i32>, <16 x i32>, i16)
declare <16 x i8> @llvm.x86.avx512.mask.pshuf.b.128(<16 x i8>, <16 x i8>, <16 x i8>, i16)
