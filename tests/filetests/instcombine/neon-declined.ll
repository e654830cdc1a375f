; passes: instcombine
@aligned = global [8 x i32] zeroinitializer, align 16

; declines: neon.vld1.load: the greater of the stated alignment (3) and the known one is a power of two
define <4 x i32> @neon.vld1.load(ptr %p) {
  %r = call <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr %p, i32 3)
  ret <4 x i32> %r
}

; declines: neon.memory.align: the address @aligned is known to be better aligned than stated
define void @neon.memory.align(<4 x i32> %a) {
  call void @llvm.arm.neon.vst1.p0.v4i32(ptr @aligned, <4 x i32> %a, i32 16)
  ret void
}

; declines: neon.tbl1.const-mask: the indices %i are constant bytes
define <8 x i8> @neon.tbl1.const_mask(<8 x i8> %i) {
  %r = call <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8> splat (i8 1), <8 x i8> %i)
  ret <8 x i8> %r
}

; declines: neon.mull.zero: %a or <i16 0, i16 0, i16 0, i16 1> is zero
define <4 x i32> @neon.mull.zero(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.arm.neon.vmulls.v4i32(<4 x i16> %a, <4 x i16> <i16 0, i16 0, i16 0, i16 1>)
  ret <4 x i32> %r
}

; declines: neon.mull.const: %b is constant
define <4 x i32> @neon.mull.const(<4 x i16> %b) {
  %r = call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> splat (i16 2), <4 x i16> %b)
  ret <4 x i32> %r
}

; declines: neon.mull.one: %a or <i16 1, i16 1, i16 1, i16 2> is 1 in every lane
define <4 x i32> @neon.mull.one(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %a, <4 x i16> <i16 1, i16 1, i16 1, i16 2>)
  ret <4 x i32> %r
}

; declines: neon.aes.xor: %x or splat (i8 1) is zero
define <16 x i8> @neon.aes.xor(<16 x i8> %a, <16 x i8> %b) {
  %x = xor <16 x i8> %a, %b
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %x, <16 x i8> splat (i8 1))
  ret <16 x i8> %r
}

; declines: neon.aes.xor: the operand that is not zero is an xor
define <16 x i8> @neon.aes.xor.2(<16 x i8> %a, <16 x i8> %b) {
  %x = or <16 x i8> %a, %b
  %r = call <16 x i8> @llvm.arm.neon.aesd(<16 x i8> %x, <16 x i8> zeroinitializer)
  ret <16 x i8> %r
}
