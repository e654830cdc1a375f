; targets: x86_64
; flags: -x86-asm-syntax=intel -show-encoding
; fires: emit.encode
; does-not-fire: emit.relax
@count = dso_local global i32 7
define i32 @next() {
  %v = load i32, ptr @count
  %r = add i32 %v, 1
  ret i32 %r
}
; expect:  .intel_syntax noprefix
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 4, 0xcc
; expect:  .globl next
; expect:  .type next,%function
; expect: next:
; expect:  .cfi_startproc
; expect:  mov ecx, dword ptr [rip + count] # encoding: [0x8b,0x0d,0x00,0x00,0x00,0x00]
; expect:  lea eax, [rcx + 1] # encoding: [0x8d,0x41,0x01]
; expect:  ret # encoding: [0xc3]
; expect:  .cfi_endproc
; expect:  .size next, .-next
; expect:  .section .data,"aw",%progbits
; expect:  .p2align 2
; expect:  .globl count
; expect:  .type count,%object
; expect: count:
; expect:  .ascii "\007"
; expect:  .zero 3
; expect:  .size count, 4
; expect:  .section ".note.GNU-stack","",%progbits
