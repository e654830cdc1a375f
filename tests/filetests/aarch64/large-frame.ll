; targets: aarch64
; fires: a64.offset
; run: @ends(7) == 14
define i32 @ends(i32 %x) "probe-stack"="inline-asm" {
  %array = alloca [100000 x i32]
  %last = getelementptr i32, ptr %array, i64 99999
  store volatile i32 %x, ptr %array
  store volatile i32 %x, ptr %last
  %a = load volatile i32, ptr %array
  %b = load volatile i32, ptr %last
  %r = add i32 %a, %b
  ret i32 %r
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl ends
; expect:  .type ends,%function
; expect: ends:
; expect:  .cfi_startproc
; expect:  mov x17, sp
; expect:  .cfi_def_cfa 17, 0
; expect:  mov w16, #97
; expect:  sub sp, sp, #4096
; expect:  str xzr, [sp]
; expect:  sub x16, x16, #1
; expect:  cbnz x16, .-12
; expect:  sub sp, sp, #2688
; expect:  .cfi_def_cfa 31, 400000
; expect:  str xzr, [sp]
; expect:  str w0, [sp]
; expect:  add x16, sp, #397312
; expect:  str w0, [x16, #2684]
; expect:  ldr w1, [sp]
; expect:  add x16, sp, #397312
; expect:  ldr w2, [x16, #2684]
; expect:  add w0, w1, w2
; expect:  add sp, sp, #397312
; expect:  .cfi_def_cfa 31, 2688
; expect:  add sp, sp, #2688
; expect:  .cfi_def_cfa 31, 0
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size ends, .-ends
; expect:  .section ".note.GNU-stack","",%progbits
