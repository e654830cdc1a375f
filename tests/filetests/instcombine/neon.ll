; passes: instcombine
; fires: neon.vld1.load neon.memory.align neon.tbl1.const-mask neon.mull.zero neon.mull.const neon.mull.one
; fires: neon.aes.xor

@aligned = global [8 x i32] zeroinitializer, align 16
declare <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr, i32)
declare void @llvm.arm.neon.vst1.p0.v4i32(ptr, <4 x i32>, i32)
declare <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8>, <8 x i8>)
declare <4 x i32> @llvm.arm.neon.vmulls.v4i32(<4 x i16>, <4 x i16>)
declare <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16>, <4 x i16>)
declare <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16>, <4 x i16>)
declare <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8>, <16 x i8>)

define <4 x i32> @neon.vld1.load(ptr %p) {
  %r = call <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr %p, i32 4)
  ret <4 x i32> %r
}

define void @neon.memory.align(<4 x i32> %a) {
  call void @llvm.arm.neon.vst1.p0.v4i32(ptr @aligned, <4 x i32> %a, i32 1)
  ret void
}

define <8 x i8> @neon.tbl1.const_mask(<8 x i8> %a) {
  %r = call <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8> %a, <8 x i8> <i8 7, i8 6, i8 5, i8 4, i8 3, i8 2, i8 1, i8 0>)
  ret <8 x i8> %r
}

define <4 x i32> @neon.mull.zero(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.arm.neon.vmulls.v4i32(<4 x i16> %a, <4 x i16> zeroinitializer)
  ret <4 x i32> %r
}

define <4 x i32> @neon.mull.const() {
  %r = call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> <i16 -1, i16 2, i16 3, i16 4>, <4 x i16> <i16 2, i16 2, i16 2, i16 2>)
  ret <4 x i32> %r
}

define <4 x i32> @neon.mull.one(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %a, <4 x i16> <i16 1, i16 1, i16 1, i16 1>)
  ret <4 x i32> %r
}

define <16 x i8> @neon.aes.xor(<16 x i8> %a, <16 x i8> %b) {
  %x = xor <16 x i8> %a, %b
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %x, <16 x i8> zeroinitializer)
  ret <16 x i8> %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @aligned = global [8 x i32] zeroinitializer, align 16
; expect: declare <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr, i32)
; expect: declare void @llvm.arm.neon.vst1.p0.v4i32(ptr, <4 x i32>, i32)
; expect: declare <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8>, <8 x i8>)
; expect: declare <4 x i32> @llvm.arm.neon.vmulls.v4i32(<4 x i16>, <4 x i16>)
; expect: declare <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16>, <4 x i16>)
; expect: declare <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16>, <4 x i16>)
; expect: declare <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8>, <16 x i8>)
; expect: define <4 x i32> @neon.vld1.load(ptr %p) {
; expect:   %r = load <4 x i32>, ptr %p, align 4
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @neon.memory.align(<4 x i32> %a) {
; expect:   call void @llvm.arm.neon.vst1.p0.v4i32(ptr @aligned, <4 x i32> %a, i32 16)
; expect:   ret void
; expect: }
; expect: define <8 x i8> @neon.tbl1.const_mask(<8 x i8> %a) {
; expect:   %r = shufflevector <8 x i8> %a, <8 x i8> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
; expect:   ret <8 x i8> %r
; expect: }
; expect: define <4 x i32> @neon.mull.zero(<4 x i16> %a) {
; expect:   ret <4 x i32> zeroinitializer
; expect: }
; expect: define <4 x i32> @neon.mull.const() {
; expect:   ret <4 x i32> <i32 131070, i32 4, i32 6, i32 8>
; expect: }
; expect: define <4 x i32> @neon.mull.one(<4 x i16> %a) {
; expect:   %r = sext <4 x i16> %a to <4 x i32>
; expect:   ret <4 x i32> %r
; expect: }
; expect: define <16 x i8> @neon.aes.xor(<16 x i8> %a, <16 x i8> %b) {
; expect:   %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %a, <16 x i8> %b)
; expect:   ret <16 x i8> %r
; expect: }
