; fires: layout.chains regalloc.reuse
; run: @length(0) == 3
; run: @length(3) == 0
@text = constant [4 x i8] c"abc\00"
@cells = global [8 x i64] zeroinitializer

define i32 @length(i32 %start) {
entry:
  call void @llvm.memset.p0.i32(ptr @cells, i8 0, i32 48, i1 false)
  br label %test
test:
  %at = phi i32 [ %start, %entry ], [ %next, %step ]
  %place = getelementptr i8, ptr @text, i32 %at
  %letter = load i8, ptr %place
  %ends = icmp eq i8 %letter, 0
  br i1 %ends, label %done, label %step
step:
  %next = add i32 %at, 1
  br label %test
done:
  %r = sub i32 %at, %start
  ret i32 %r
}
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 4, 0xcc
; expect:  .globl length
; expect:  .type length,%function
; expect: length:
; expect:  .cfi_startproc
; expect:  movq cells@GOTPCREL(%rip), %rax
; expect:  xorps %xmm0, %xmm0
; expect:  movups %xmm0, (%rax)
; expect:  movl $16, %ecx
; expect:  movups %xmm0, (%rax,%rcx,1)
; expect:  movl $32, %ecx
; expect:  movups %xmm0, (%rax,%rcx,1)
; expect:  movq text@GOTPCREL(%rip), %rax
; expect:  movl %edi, %ecx
; expect:  jmp .LBB2_1
; expect: .LBB2_2:
; expect:  incl %ecx
; expect: .LBB2_1:
; expect:  movslq %ecx, %rdx
; expect:  cmpb $0, (%rax,%rdx,1)
; expect:  jne .LBB2_2
; expect:  subl %edi, %ecx
; expect:  movl %ecx, %eax
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size length, .-length
; expect:  .section .rodata,"a",%progbits
; expect:  .globl text
; expect:  .type text,%object
; expect: text:
; expect:  .ascii "abc"
; expect:  .zero 1
; expect:  .size text, 4
; expect:  .section .bss,"aw",%nobits
; expect:  .p2align 4
; expect:  .globl cells
; expect:  .type cells,%object
; expect: cells:
; expect:  .zero 64
; expect:  .size cells, 64
; expect:  .section ".note.GNU-stack","",%progbits
