; targets: aarch64
define void @hints(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 0, i32 1)
  call void @llvm.ubsantrap(i8 200)
  unreachable
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl hints
; expect:  .type hints,%function
; expect: hints:
; expect:  .cfi_startproc
; expect:  prfm #0, [x0]
; expect:  prfm #17, [x0]
; expect:  brk #21960
; expect:  .cfi_endproc
; expect:  .size hints, .-hints
; expect:  .section ".note.GNU-stack","",%progbits
