; targets: x86_64
; flags: -mtriple=x86_64-pc-windows-msvc
; fires: mem.import
@shared = external dllimport global i32
@own = thread_local global i32 1
declare dllimport double @far(i32, double, i32, double, i32)

define dllexport double @calls(double %x) uwtable {
  %a = load i32, ptr @shared
  %b = load i32, ptr @own
  %r = call double @far(i32 %a, double 2.0, i32 3, double %x, i32 %b)
  %sum = fadd double %r, %x
  ret double %sum
}
; expect:  .section .text,"xr"
; expect:  .p2align 4, 0xcc
; expect:  .def calls; .scl 2; .type 32; .endef
; expect:  .globl calls
; expect: calls:
; expect:  .seh_proc calls
; expect:  subq $72, %rsp
; expect:  .seh_stackalloc 72
; expect:  movups %xmm6, 48(%rsp)
; expect:  .seh_savexmm xmm6, 48
; expect:  .seh_endprologue
; expect:  movaps %xmm0, %xmm6
; expect:  movq __imp_shared(%rip), %rax
; expect:  movl (%rax), %ecx
; expect:  movl _tls_index(%rip), %eax
; expect:  movl .Lsecrel6(%rip), %edx
; expect:  movq %gs:88, %r9
; expect:  movq (%r9,%rax,8), %rax
; expect:  movl (%rax,%rdx,1), %eax
; expect:  movq __imp_far(%rip), %rdx
; expect:  movl %eax, 32(%rsp)
; expect:  movsd .LCPI8(%rip), %xmm1
; expect:  movl $3, %r8d
; expect:  movaps %xmm0, %xmm3
; expect:  callq *%rdx
; expect:  addsd %xmm6, %xmm0
; expect:  movups 48(%rsp), %xmm6
; expect:  addq $72, %rsp
; expect:  retq
; expect:  .seh_endproc
; expect:  .section ".tls$","dw"
; expect:  .p2align 2
; expect:  .globl own
; expect: own:
; expect:  .ascii "\001"
; expect:  .zero 3
; expect:  .section .rdata,"dr"
; expect:  .p2align 2
; expect: .Lsecrel6:
; expect:  .secrel32 own+0
; expect:  .p2align 3
; expect: .LCPI8:
; expect:  .ascii "\000\000\000\000\000\000\000@"
; expect:  .section .drectve,"yni"
; expect:  .ascii " /EXPORT:\042calls\042"
