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
; expect:   %p:gpr(i64) in $rdi = G_ARGUMENTS
; expect:   %word:gpr(i32) = G_LOAD.i32 %p
; expect:   %word.vec:vec(f32) = COPY %word
; expect:   %sum:vec(f32) = G_FADD %word.vec, %word.vec
; expect:   G_RET %sum in $xmm0
