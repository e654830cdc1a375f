; flags: -regbankselect-fast
; stop-after: regbankselect
; fires: bank.default
; does-not-fire: bank.greedy
define float @double(ptr %p) {
  %word = load i32, ptr %p
  %x = bitcast i32 %word to float
  %sum = fadd float %x, %x
  ret float %sum
}
; expect: ; @double after regbankselect
; expect: bb.0:
; expect:   %0:gpr(i64) in $rdi = G_ARGUMENTS
; expect:   %2:gpr(i32) = G_LOAD.i32 %0
; expect:   %5:vec(f32) = COPY %2
; expect:   %4:vec(f32) = G_FADD %5, %5
; expect:   G_RET %4 in $xmm0
