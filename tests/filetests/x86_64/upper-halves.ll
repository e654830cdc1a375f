; flags: -mattr=+avx
; fires: x86.vzeroupper
; has: vzeroupper
declare void @other()

define void @f(<8 x float> %v, ptr %p) {
  store <8 x float> %v, ptr %p
  call void @other()
  ret void
}
