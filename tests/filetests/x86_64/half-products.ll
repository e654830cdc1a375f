; run: @mixed(12884901893) == 15
; run: @by_constant(12884901893) == 90194313251
; targets: x86_64
define i64 @mixed(i64 %n) {
  %v = insertelement <2 x i64> zeroinitializer, i64 %n, i32 1
  %low = and <2 x i64> %v, splat (i64 4294967295)
  %high = lshr <2 x i64> %v, splat (i64 32)
  %product = mul <2 x i64> %low, %high
  %r = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %product)
  ret i64 %r
}

define i64 @by_constant(i64 %n) {
  %v = insertelement <2 x i64> zeroinitializer, i64 %n, i32 1
  %product = mul <2 x i64> %v, splat (i64 7)
  %r = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %product)
  ret i64 %r
}
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 4, 0xcc
; expect:  .globl mixed
; expect:  .type mixed,%function
; expect: mixed:
; expect:  .cfi_startproc
; expect:  xorps %xmm0, %xmm0
; expect:  movq %rdi, %xmm1
; expect:  punpcklqdq %xmm1, %xmm0
; expect:  movaps %xmm0, %xmm1
; expect:  psrlq $32, %xmm1
; expect:  pmuludq %xmm1, %xmm0
; expect:  pshufd $14, %xmm0, %xmm1
; expect:  paddq %xmm0, %xmm1
; expect:  movq %xmm1, %rax
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size mixed, .-mixed
; expect:  .p2align 4, 0xcc
; expect:  .globl by_constant
; expect:  .type by_constant,%function
; expect: by_constant:
; expect:  .cfi_startproc
; expect:  xorps %xmm0, %xmm0
; expect:  movq %rdi, %xmm1
; expect:  punpcklqdq %xmm1, %xmm0
; expect:  movaps .LCPI2(%rip), %xmm1
; expect:  movaps %xmm0, %xmm2
; expect:  psrlq $32, %xmm2
; expect:  pmuludq %xmm1, %xmm2
; expect:  psllq $32, %xmm2
; expect:  pmuludq %xmm1, %xmm0
; expect:  paddq %xmm2, %xmm0
; expect:  pshufd $14, %xmm0, %xmm1
; expect:  paddq %xmm0, %xmm1
; expect:  movq %xmm1, %rax
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size by_constant, .-by_constant
; expect:  .section .rodata,"a",%progbits
; expect:  .p2align 4
; expect: .LCPI2:
; expect:  .ascii "\007\000\000\000\000\000\000\000\007\000\000\000\000\000\000\000"
; expect:  .section ".note.GNU-stack","",%progbits
