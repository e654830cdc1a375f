; passes: instcombine
@foreign = external global [8 x i32], align 8
@own = internal global [16 x i32] zeroinitializer, align 32

; declines: ppc.altivec.load: the address @foreign is 16-aligned
define <4 x i32> @ppc.altivec.load() {
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr @foreign)
  ret <4 x i32> %r
}

; declines: ppc.altivec.store: the address %p is 16-aligned
define void @ppc.altivec.store(<4 x i32> %a) {
  %p = getelementptr i8, ptr @own, i64 8
  call void @llvm.ppc.altivec.stvx(<4 x i32> %a, ptr %p)
  ret void
}

; declines: ppc.vsx.load: it keeps the target's order of lanes, unlike the `.be` form
define <4 x i32> @ppc.vsx.load(ptr %p) {
  %r = call <4 x i32> @llvm.ppc.vsx.lxvw4x.be(ptr %p)
  ret <4 x i32> %r
}

; declines: ppc.vsx.store: it keeps the target's order of lanes, unlike the `.be` form
define void @ppc.vsx.store(<4 x i32> %a, ptr %p) {
  call void @llvm.ppc.vsx.stxvw4x.be(<4 x i32> %a, ptr %p)
  ret void
}

; declines: ppc.qpx.load: the address %p is aligned to the vector's size
define <4 x double> @ppc.qpx.load() {
  %p = getelementptr i8, ptr @own, i64 16
  %r = call <4 x double> @llvm.ppc.qpx.qvlfd(ptr %p)
  ret <4 x double> %r
}

; declines: ppc.qpx.store: the address @foreign is aligned to the vector's size
define void @ppc.qpx.store(<4 x double> %a) {
  call void @llvm.ppc.qpx.qvstfs(<4 x double> %a, ptr @foreign)
  ret void
}

; declines: ppc.vperm.const-mask: the mask %m is constant
define <4 x i32> @ppc.vperm.const_mask(<4 x i32> %a, <16 x i8> %m) {
  %r = call <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32> %a, <4 x i32> zeroinitializer, <16 x i8> %m)
  ret <4 x i32> %r
}
