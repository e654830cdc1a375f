; passes: instcombine

; declines: x86.insertps.zero: the control 14 zeroes all four lanes
define <4 x float> @x86.insertps.zero(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 14)
  ret <4 x float> %r
}

; declines: x86.insertps.shuffle: the control 2 takes lanes from at most two of %a, %b and zero
define <4 x float> @x86.insertps.shuffle(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 2)
  ret <4 x float> %r
}

; declines: x86.sse4a.out-of-range: the field ends past bit 64
define <2 x i64> @x86.sse4a.out_of_range(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 32, i8 32)
  ret <2 x i64> %r
}

; declines: x86.sse4a.bytes: the field is whole bytes of the low lane
define <2 x i64> @x86.sse4a.bytes(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 16, i8 4)
  ret <2 x i64> %r
}

; declines: x86.sse4a.const: lane 0 of %b is constant
define <2 x i64> @x86.sse4a.const(<2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.insertqi(<2 x i64> zeroinitializer, <2 x i64> %b, i8 3, i8 2)
  ret <2 x i64> %r
}

; declines: x86.sse4a.immediate: the field's length and index are constant
define <2 x i64> @x86.sse4a.immediate(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.insertq(<2 x i64> %a, <2 x i64> <i64 515, i64 undef>)
  ret <2 x i64> %r
}

; declines: x86.sse4a.zero: lane 0 of <i64 1, i64 0> is 0
define <2 x i64> @x86.sse4a.zero(<16 x i8> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> <i64 1, i64 0>, <16 x i8> %b)
  ret <2 x i64> %r
}

; declines: x86.pshufb.const-mask: the mask %m is constant
define <16 x i8> @x86.pshufb.const_mask(<16 x i8> %m) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> zeroinitializer, <16 x i8> %m)
  ret <16 x i8> %r
}

; declines: x86.vpermil.const-mask: the mask %m is constant
define <4 x float> @x86.vpermil.const_mask(<4 x i32> %m) {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> splat (float 1.0), <4 x i32> %m)
  ret <4 x float> %r
}

; declines: x86.vperm.const-mask: the mask %m is constant
define <8 x i32> @x86.vperm.const_mask(<8 x i32> %m) {
  %r = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> splat (i32 1), <8 x i32> %m)
  ret <8 x i32> %r
}

; declines: x86.blendv.same: %a and %b are the same, or the mask splat (float -0.000000e+00) is zero
define <4 x float> @x86.blendv.same(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> splat (float -0.0))
  ret <4 x float> %r
}

; declines: x86.blendv.const-mask: the mask %m is constant
define <4 x float> @x86.blendv.const_mask(<4 x float> %a, <4 x float> %m) {
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> zeroinitializer, <4 x float> %m)
  ret <4 x float> %r
}

; declines: x86.blendv.bool: each boolean in the mask %m covers whole lanes
define <4 x float> @x86.blendv.bool(<4 x float> %a, <4 x float> %b, <8 x i1> %c) {
  %s = sext <8 x i1> %c to <8 x i16>
  %m = bitcast <8 x i16> %s to <4 x float>
  %r = call <4 x float> @llvm.x86.sse41.blendvps(<4 x float> %a, <4 x float> %b, <4 x float> %m)
  ret <4 x float> %r
}
