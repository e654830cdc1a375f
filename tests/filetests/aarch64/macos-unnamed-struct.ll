; targets: aarch64
; flags: -mtriple=arm64-apple-macos
; has: stp s0, s1, [sp]
; has: str s2, [sp, #8]
; lacks: fcvt
declare void @unnamed(i32, ...)

define void @calls([2 x float] %pair, [1 x float] %single) nounwind {
  call void (i32, ...) @unnamed(i32 0, [2 x float] %pair, [1 x float] %single)
  ret void
}
