; targets: aarch64
; fires: a64.constant
; run: @scramble(1) == 0x123456789ABCDEF1
; run: @mostly_ones(0) == 0xFFFF1234FFFF5678
; run: @masked(0xFFFFFFFF) == 0x00FF00FF
define i64 @scramble(i64 %x) {
  %r = xor i64 %x, u0x123456789ABCDEF0
  ret i64 %r
}
define i64 @mostly_ones(i64 %x) {
  %r = add i64 %x, u0xFFFF1234FFFF5678
  ret i64 %r
}
define i32 @masked(i32 %x) {
  %r = and i32 %x, u0x00FF00FF
  ret i32 %r
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl scramble
; expect:  .type scramble,%function
; expect: scramble:
; expect:  .cfi_startproc
; expect:  mov x1, #57072
; expect:  movk x1, #39612, lsl #16
; expect:  movk x1, #22136, lsl #32
; expect:  movk x1, #4660, lsl #48
; expect:  eor x0, x0, x1
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size scramble, .-scramble
; expect:  .p2align 2
; expect:  .globl mostly_ones
; expect:  .type mostly_ones,%function
; expect: mostly_ones:
; expect:  .cfi_startproc
; expect:  mov x1, #-43400
; expect:  movk x1, #4660, lsl #32
; expect:  add x0, x0, x1
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size mostly_ones, .-mostly_ones
; expect:  .p2align 2
; expect:  .globl masked
; expect:  .type masked,%function
; expect: masked:
; expect:  .cfi_startproc
; expect:  and w0, w0, #0xff00ff
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size masked, .-masked
; expect:  .section ".note.GNU-stack","",%progbits
