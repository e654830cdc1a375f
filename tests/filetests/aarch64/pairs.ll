; targets: aarch64
; fires: a64.pair
define void @swap(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  store i64 %b, ptr %p
  store i64 %a, ptr %q
  ret void
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl swap
; expect:  .type swap,%function
; expect: swap:
; expect:  .cfi_startproc
; expect:  ldp x1, x2, [x0]
; expect:  stp x2, x1, [x0]
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size swap, .-swap
; expect:  .section ".note.GNU-stack","",%progbits
