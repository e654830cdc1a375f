; passes: instcombine
; fires: x86.insertps.zero x86.insertps.shuffle x86.sse4a.out-of-range x86.sse4a.bytes x86.sse4a.const
; fires: x86.sse4a.immediate x86.sse4a.zero x86.pshufb.const-mask x86.vpermil.const-mask x86.vperm.const-mask
; fires: x86.blendv.same x86.blendv.const-mask x86.blendv.bool

declare <4 x float> @llvm.x86.sse41.insertps(<4 x float>, <4 x float>, i8)
declare <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64>, i8, i8)
declare <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64>, <16 x i8>)
declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float>, <4 x i32>)
declare <4 x double> @llvm.x86.avx512.permvar.df.256(<4 x double>, <4 x i64>)
declare <4 x float> @llvm.x86.sse41.blendvps(<4 x float>, <4 x float>, <4 x float>)

define <4 x float> @x86.insertps.zero(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 15)
  ret <4 x float> %r
}

define <4 x float> @x86.insertps.shuffle(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 96)
  ret <4 x float> %r
}

define <2 x i64> @x86.sse4a.out_of_range(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 48, i8 32)
  ret <2 x i64> %r
}

define <2 x i64> @x86.sse4a.bytes(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 16, i8 8)
  ret <2 x i64> %r
}

define <2 x i64> @x86.sse4a.const() {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> <i64 255, i64 0>, i8 3, i8 2)
  ret <2 x i64> %r
}

define <2 x i64> @x86.sse4a.immediate(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> %a, <16 x i8> <i8 3, i8 2, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>)
  ret <2 x i64> %r
}

define <2 x i64> @x86.sse4a.zero(<16 x i8> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> zeroinitializer, <16 x i8> %b)
  ret <2 x i64> %r
}

define <16 x i8> @x86.pshufb.const_mask(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> <i8 3, i8 2, i8 1, i8 0, i8 -128, i8 21, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>)
  ret <16 x i8> %r
}

define <4 x float> @x86.vpermil.const_mask(<4 x float> %a) {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> <i32 3, i32 2, i32 5, i32 0>)
  ret <4 x float> %r
}

define <4 x double> @x86.vperm.const_mask(<4 x double> %a) {
  %r = call <4 x double> @llvm.x86.avx512.permvar.df.256(<4 x double> %a, <4 x i64> <i64 3, i64 6, i64 1, i64 0>)
  ret <4 x double> %r
}

define <4 x float> @x86.blendv.same(<4 x float> %a, <4 x float> %m) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %a, <4 x float> %m)
  ret <4 x float> %r
}

define <4 x float> @x86.blendv.const_mask(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> <float -1.0, float 1.0, float -0.0, float 0.0>)
  ret <4 x float> %r
}

define <4 x float> @x86.blendv.bool(<4 x i1> %c, <4 x float> %a, <4 x float> %b) {
  %s = sext <4 x i1> %c to <4 x i32>
  %m = bitcast <4 x i32> %s to <4 x float>
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> %m)
  ret <4 x float> %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare <4 x float> @llvm.x86.sse41.insertps(<4 x float>, <4 x float>, i8)
; expect: declare <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64>, i8, i8)
; expect: declare <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64>, <16 x i8>)
; expect: declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
; expect: declare <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float>, <4 x i32>)
; expect: declare <4 x double> @llvm.x86.avx512.permvar.df.256(<4 x double>, <4 x i64>)
; expect: declare <4 x float> @llvm.x86.sse41.blendvps(<4 x float>, <4 x float>, <4 x float>)
; expect: define <4 x float> @x86.insertps.zero(<4 x float> %a, <4 x float> %b) {
; expect:   ret <4 x float> zeroinitializer
; expect: }
; expect: define <4 x float> @x86.insertps.shuffle(<4 x float> %a, <4 x float> %b) {
; expect:   %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 1, i32 5, i32 3>
; expect:   ret <4 x float> %r
; expect: }
; expect: define <2 x i64> @x86.sse4a.out_of_range(<2 x i64> %a) {
; expect:   ret <2 x i64> undef
; expect: }
; expect: define <2 x i64> @x86.sse4a.bytes(<2 x i64> %a) {
; expect:   %1 = bitcast <2 x i64> %a to <16 x i8>
; expect:   %2 = shufflevector <16 x i8> %1, <16 x i8> zeroinitializer, <16 x i32> <i32 1, i32 2, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 1, i32 2, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16>
; expect:   %r = bitcast <16 x i8> %2 to <2 x i64>
; expect:   ret <2 x i64> %r
; expect: }
; expect: define <2 x i64> @x86.sse4a.const() {
; expect:   ret <2 x i64> <i64 7, i64 undef>
; expect: }
; expect: define <2 x i64> @x86.sse4a.immediate(<2 x i64> %a) {
; expect:   %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 3, i8 2)
; expect:   ret <2 x i64> %r
; expect: }
; expect: define <2 x i64> @x86.sse4a.zero(<16 x i8> %b) {
; expect:   ret <2 x i64> <i64 0, i64 undef>
; expect: }
; expect: define <16 x i8> @x86.pshufb.const_mask(<16 x i8> %a) {
; expect:   %r = shufflevector <16 x i8> %a, <16 x i8> zeroinitializer, <16 x i32> <i32 3, i32 2, i32 1, i32 0, i32 20, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
; expect:   ret <16 x i8> %r
; expect: }
; expect: define <4 x float> @x86.vpermil.const_mask(<4 x float> %a) {
; expect:   %r = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
; expect:   ret <4 x float> %r
; expect: }
; expect: define <4 x double> @x86.vperm.const_mask(<4 x double> %a) {
; expect:   %r = shufflevector <4 x double> %a, <4 x double> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
; expect:   ret <4 x double> %r
; expect: }
; expect: define <4 x float> @x86.blendv.same(<4 x float> %a, <4 x float> %m) {
; expect:   ret <4 x float> %a
; expect: }
; expect: define <4 x float> @x86.blendv.const_mask(<4 x float> %a, <4 x float> %b) {
; expect:   %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 4, i32 1, i32 6, i32 3>
; expect:   ret <4 x float> %r
; expect: }
; expect: define <4 x float> @x86.blendv.bool(<4 x i1> %c, <4 x float> %a, <4 x float> %b) {
; expect:   %r = select <4 x i1> %c, <4 x float> %b, <4 x float> %a
; expect:   ret <4 x float> %r
; expect: }
