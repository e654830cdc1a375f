; stop-after: regbankselect
; fires: bank.greedy bank.copy
; run: @double(0x40400000) == 0x40C00000
define i32 @double(i32 %bits) {
  %p = alloca i32
  store volatile i32 %bits, ptr %p
  %word = load i32, ptr %p
  %x = bitcast i32 %word to float
  %sum = fadd float %x, %x
  %r = bitcast float %sum to i32
  ret i32 %r
}
; expect: ; @double after regbankselect
; expect: bb.0:
; expect:   %bits:gpr(i32) in $rdi = G_ARGUMENTS
; expect:   G_STORE.i32 %bits, %stack.p, volatile
; expect:   %word:vec(f32) = G_LOAD.f32 %stack.p
; expect:   %sum:vec(f32) = G_FADD %word, %word
; expect:   %sum.gpr:gpr(i32) = COPY %sum
; expect:   G_RET %sum.gpr in $rax
