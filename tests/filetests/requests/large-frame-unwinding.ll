; A signal may come between the two steps by which the stack pointer moves.
; targets: aarch64
declare void @use(ptr)

define void @f() {
  %room = alloca [5000 x i8]
  call void @use(ptr %room)
  ret void
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl f
; expect:  .type f,%function
; expect: f:
; expect:  .cfi_startproc
; expect:  str x30, [sp, #-16]!
; expect:  .cfi_def_cfa 31, 16
; expect:  .cfi_offset 30, -16
; expect:  sub sp, sp, #4096
; expect:  .cfi_def_cfa 31, 4112
; expect:  sub sp, sp, #912
; expect:  .cfi_def_cfa 31, 5024
; expect:  mov x0, sp
; expect:  bl use
; expect:  add sp, sp, #4096
; expect:  .cfi_def_cfa 31, 928
; expect:  add sp, sp, #912
; expect:  .cfi_def_cfa 31, 16
; expect:  ldr x30, [sp], #16
; expect:  .cfi_def_cfa 31, 0
; expect:  .cfi_restore 30
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size f, .-f
; expect:  .section ".note.GNU-stack","",%progbits
