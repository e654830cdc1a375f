; passes: instcombine
; does-not-fire: ppc.altivec.load ppc.altivec.store ppc.vsx.load ppc.vsx.store ppc.qpx.load ppc.qpx.store
; does-not-fire: ppc.vperm.const-mask

@aligned = global [8 x i32] zeroinitializer, align 32
declare <4 x i32> @llvm.ppc.altivec.lvx(ptr)

define <4 x i32> @kept1(ptr %p) {
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  ret <4 x i32> %r
}
