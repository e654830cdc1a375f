; fires: branch.split switch.three-way peephole.same-flags
; run: @in_range_or_zero(5, 9) == 1
; run: @in_range_or_zero(12, 9) == 2
; run: @in_range_or_zero(0, 9) == 1
; run: @in_range_or_zero(2, 9) == 2
; run: @by_order(1, 2) == 10
; run: @by_order(2, 2) == 20
; run: @by_order(-1, 2) == 30
; run: @count_down(4, 3) == 81
define i32 @in_range_or_zero(i32 %x, i32 %limit) {
entry:
  %above = icmp sgt i32 %x, 3
  %below = icmp slt i32 %x, %limit
  %inside = select i1 %above, i1 %below, i1 false
  %is_zero = icmp eq i32 %x, 0
  %either = or i1 %inside, %is_zero
  br i1 %either, label %done, label %outside
outside:
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ 2, %outside ]
  ret i32 %r
}

define i32 @by_order(i32 %a, i32 %b) {
  %order = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %greater [i8 -1, label %less
                                    i8 0, label %equal]
less:
  ret i32 10
equal:
  ret i32 20
greater:
  ret i32 30
}

define i32 @count_down(i32 %n, i32 %base) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %power = phi i32 [ 1, %entry ], [ %higher, %loop ]
  %higher = mul i32 %power, %base
  %fewer = add i32 %left, -1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %higher
}
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 4, 0xcc
; expect:  .globl in_range_or_zero
; expect:  .type in_range_or_zero,%function
; expect: in_range_or_zero:
; expect:  .cfi_startproc
; expect:  cmpl $3, %edi
; expect:  jle .LBB0_4
; expect:  cmpl %esi, %edi
; expect:  jl .LBB0_3
; expect: .LBB0_4:
; expect:  testl %edi, %edi
; expect:  jne .LBB0_1
; expect: .LBB0_3:
; expect:  movl $1, %eax
; expect:  retq
; expect: .LBB0_1:
; expect:  movl $2, %eax
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size in_range_or_zero, .-in_range_or_zero
; expect:  .p2align 4, 0xcc
; expect:  .globl by_order
; expect:  .type by_order,%function
; expect: by_order:
; expect:  .cfi_startproc
; expect:  cmpl %esi, %edi
; expect:  jne .LBB1_4
; expect:  movl $20, %eax
; expect:  retq
; expect: .LBB1_4:
; expect:  cmpl %esi, %edi
; expect:  jae .LBB1_1
; expect:  movl $10, %eax
; expect:  retq
; expect: .LBB1_1:
; expect:  movl $30, %eax
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size by_order, .-by_order
; expect:  .p2align 4, 0xcc
; expect:  .globl count_down
; expect:  .type count_down,%function
; expect: count_down:
; expect:  .cfi_startproc
; expect:  movl $1, %eax
; expect: .LBB2_1:
; expect:  imull %esi, %eax
; expect:  decl %edi
; expect:  jne .LBB2_1
; expect:  retq
; expect:  .cfi_endproc
; expect:  .size count_down, .-count_down
; expect:  .section ".note.GNU-stack","",%progbits
