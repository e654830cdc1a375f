; passes: instcombine
; does-not-fire: neon.vld1.load neon.memory.align neon.tbl1.const-mask neon.mull.zero neon.mull.const neon.mull.one
; does-not-fire: neon.aes.xor

@aligned = global [8 x i32] zeroinitializer, align 16
declare <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16>, <4 x i16>)

define <4 x i32> @kept1(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %a, <4 x i16> <i16 1, i16 1, i16 1, i16 2>)
  ret <4 x i32> %r
}
