; passes: instcombine
; does-not-fire: nvvm.rounding nvvm.round nvvm.fabs nvvm.fma nvvm.minmax nvvm.sqrt nvvm.arith nvvm.rcp nvvm.to-int
; does-not-fire: nvvm.from-int

declare float @llvm.nvvm.ceil.ftz.f(float)
declare float @llvm.nvvm.i2f.rz(i32)

define float @kept1(float %a) {
  %r = call float @llvm.nvvm.ceil.ftz.f(float %a)
  ret float %r
}

define float @kept2(i32 %a) {
  %r = call float @llvm.nvvm.i2f.rz(i32 %a)
  ret float %r
}
