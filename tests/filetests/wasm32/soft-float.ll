; targets: wasm32
; fires: fp.soft
; run: @through_half(1.5) == 1.5
define float @through_half(float %x) {
  %half = fptrunc float %x to half
  %back = fpext half %half to float
  ret float %back
}
