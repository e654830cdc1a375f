; stop-after: prologepilog
; fires: frame.prologue frame.epilogue frame.resolve
; run: @misalignment(5) == 0
define i32 @misalignment(i32 %n) {
  %fixed = alloca i8, align 64
  %sized = alloca i8, i32 %n, align 64
  %a = ptrtoint ptr %fixed to i32
  %b = ptrtoint ptr %sized to i32
  %both = or i32 %a, %b
  %r = and i32 %both, 63
  ret i32 %r
}
; expect: ; @misalignment after prologepilog
; expect: .LBB0_0:
; expect:   pushq %rbp
; expect:   .cfi_def_cfa 7, 16
; expect:   .cfi_offset 6, -16
; expect:   movq %rsp, %rbp
; expect:   .cfi_def_cfa 6, 16
; expect:   subq $64, %rsp
; expect:   movq $-64, %rax
; expect:   leaq -1(%rbp), %rcx
; expect:   andq %rcx, %rax
; expect:   movl %edi, %edi
; expect:   addq $63, %rdi
; expect:   andq $-16, %rdi
; expect:   subq %rdi, %rsp
; expect:   movq %rsp, %rcx
; expect:   addq $63, %rcx
; expect:   andq $-64, %rcx
; expect:   orl %ecx, %eax
; expect:   andl $63, %eax
; expect:   leaq (%rbp), %rsp
; expect:   popq %rbp
; expect:   .cfi_def_cfa 7, 8
; expect:   retq
