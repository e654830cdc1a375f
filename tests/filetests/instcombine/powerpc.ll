; passes: instcombine
; fires: ppc.altivec.load ppc.altivec.store ppc.vsx.load ppc.vsx.store ppc.qpx.load ppc.qpx.store
; fires: ppc.vperm.const-mask

@aligned = global [8 x i32] zeroinitializer, align 32
declare <4 x i32> @llvm.ppc.altivec.lvx(ptr)
declare void @llvm.ppc.altivec.stvx(<4 x i32>, ptr)
declare <4 x i32> @llvm.ppc.vsx.lxvw4x(ptr)
declare void @llvm.ppc.vsx.stxvw4x(<4 x i32>, ptr)
declare <4 x double> @llvm.ppc.qpx.qvlfs(ptr)
declare void @llvm.ppc.qpx.qvstfs(<4 x double>, ptr)
declare <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32>, <4 x i32>, <16 x i8>)

define <4 x i32> @ppc.altivec.load() {
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr @aligned)
  ret <4 x i32> %r
}

define void @ppc.altivec.store(<4 x i32> %a) {
  call void @llvm.ppc.altivec.stvx(<4 x i32> %a, ptr @aligned)
  ret void
}

define <4 x i32> @ppc.vsx.load(ptr %p) {
  %r = call <4 x i32> @llvm.ppc.vsx.lxvw4x(ptr %p)
  ret <4 x i32> %r
}

define void @ppc.vsx.store(<4 x i32> %a, ptr %p) {
  call void @llvm.ppc.vsx.stxvw4x(<4 x i32> %a, ptr %p)
  ret void
}

define <4 x double> @ppc.qpx.load() {
  %r = call <4 x double> @llvm.ppc.qpx.qvlfs(ptr @aligned)
  ret <4 x double> %r
}

define void @ppc.qpx.store(<4 x double> %a) {
  call void @llvm.ppc.qpx.qvstfs(<4 x double> %a, ptr @aligned)
  ret void
}

define <4 x i32> @ppc.vperm.const_mask(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32> %a, <4 x i32> %b, <16 x i8> <i8 0, i8 16, i8 1, i8 17, i8 2, i8 18, i8 3, i8 19, i8 4, i8 20, i8 5, i8 21, i8 6, i8 22, i8 7, i8 23>)
  ret <4 x i32> %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @aligned = global [8 x i32] zeroinitializer, align 32
; expect: declare <4 x i32> @llvm.ppc.altivec.lvx(ptr)
; expect: declare void @llvm.ppc.altivec.stvx(<4 x i32>, ptr)
; expect: declare <4 x i32> @llvm.ppc.vsx.lxvw4x(ptr)
; expect: declare void @llvm.ppc.vsx.stxvw4x(<4 x i32>, ptr)
; expect: declare <4 x double> @llvm.ppc.qpx.qvlfs(ptr)
; expect: declare void @llvm.ppc.qpx.qvstfs(<4 x double>, ptr)
; expect: declare <4 x i32> @llvm.ppc.altivec.vperm(<4 x i32>, <4 x i32>, <16 x i8>)
; expect: define <4 x i32> @ppc.altivec.load() {
; expect:   %r = load <4 x i32>, ptr @aligned, align 16
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @ppc.altivec.store(<4 x i32> %a) {
; expect:   store <4 x i32> %a, ptr @aligned, align 16
; expect:   ret void
; expect: }
; expect: define <4 x i32> @ppc.vsx.load(ptr %p) {
; expect:   %r = load <4 x i32>, ptr %p, align 1
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @ppc.vsx.store(<4 x i32> %a, ptr %p) {
; expect:   store <4 x i32> %a, ptr %p, align 1
; expect:   ret void
; expect: }
; expect: define <4 x double> @ppc.qpx.load() {
; expect:   %1 = load <4 x float>, ptr @aligned, align 16
; expect:   %r = fpext <4 x float> %1 to <4 x double>
; expect:   ret <4 x double> %r
; expect: }
; expect: define void @ppc.qpx.store(<4 x double> %a) {
; expect:   %1 = fptrunc <4 x double> %a to <4 x float>
; expect:   store <4 x float> %1, ptr @aligned, align 16
; expect:   ret void
; expect: }
; expect: define <4 x i32> @ppc.vperm.const_mask(<4 x i32> %a, <4 x i32> %b) {
; expect:   %1 = bitcast <4 x i32> %b to <16 x i8>
; expect:   %2 = bitcast <4 x i32> %a to <16 x i8>
; expect:   %3 = shufflevector <16 x i8> %1, <16 x i8> %2, <16 x i32> <i32 31, i32 15, i32 30, i32 14, i32 29, i32 13, i32 28, i32 12, i32 27, i32 11, i32 26, i32 10, i32 25, i32 9, i32 24, i32 8>
; expect:   %r = bitcast <16 x i8> %3 to <4 x i32>
; expect:   ret <4 x i32> %r
; expect: }
