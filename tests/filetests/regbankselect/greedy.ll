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
; expect:   %0:gpr(i32) in $rdi = G_ARGUMENTS
; expect:   G_STORE.i32 %0, %stack.0, volatile
; expect:   %4:vec(f32) = G_LOAD.f32 %stack.0
; expect:   %6:vec(f32) = G_FADD %4, %4
; expect:   %8:gpr(i32) = COPY %6
; expect:   G_RET %8 in $rax
