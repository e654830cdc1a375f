; A leaf gets no frame record under `non-leaf`, and a caller does.
; targets: aarch64
; honours: frame-pointer
declare void @use()

define void @leaf() nounwind "frame-pointer"="non-leaf" {
  ret void
}

define void @caller() nounwind "frame-pointer"="non-leaf-no-reserve" {
  call void @use()
  ret void
}

define void @always() nounwind "frame-pointer"="all" {
  ret void
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl leaf
; expect:  .type leaf,%function
; expect: leaf:
; expect:  ret
; expect:  .size leaf, .-leaf
; expect:  .p2align 2
; expect:  .globl caller
; expect:  .type caller,%function
; expect: caller:
; expect:  stp x29, x30, [sp, #-16]!
; expect:  mov x29, sp
; expect:  bl use
; expect:  ldp x29, x30, [sp], #16
; expect:  ret
; expect:  .size caller, .-caller
; expect:  .p2align 2
; expect:  .globl always
; expect:  .type always,%function
; expect: always:
; expect:  stp x29, x30, [sp, #-16]!
; expect:  mov x29, sp
; expect:  ldp x29, x30, [sp], #16
; expect:  ret
; expect:  .size always, .-always
; expect:  .section ".note.GNU-stack","",%progbits
