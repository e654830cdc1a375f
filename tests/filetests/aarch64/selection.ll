; targets: aarch64
; run: @scaled(100, -3) == 76
; run: @multiply_add(6, 7, 8) == 50
; run: @field(0x12345678) == 0x167
; run: @between(5, 1, 9) == 1
; run: @between(5, 6, 9) == 9
; run: @between(5, 1, 4) == 4
; run: @bit_five(32, 7) == 49
; run: @bit_five(31, 7) == 7
define i64 @scaled(i64 %base, i32 %index) {
  %wide = sext i32 %index to i64
  %offset = shl i64 %wide, 3
  %r = add i64 %base, %offset
  ret i64 %r
}
define i32 @multiply_add(i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %r = add i32 %product, %c
  ret i32 %r
}
define i32 @field(i32 %x) {
  %moved = lshr i32 %x, 4
  %r = and i32 %moved, 511
  ret i32 %r
}
define i32 @between(i32 %x, i32 %low, i32 %high) {
  %above = icmp sge i32 %x, %low
  %below = icmp slt i32 %x, %high
  %both = and i1 %above, %below
  %r = select i1 %both, i32 %low, i32 %high
  ret i32 %r
}
define i32 @bit_five(i32 %flags, i32 %x) {
  %bit = and i32 %flags, 32
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %plain, label %squared
squared:
  %square = mul i32 %x, %x
  ret i32 %square
plain:
  ret i32 %x
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl scaled
; expect:  .type scaled,%function
; expect: scaled:
; expect:  .cfi_startproc
; expect:  add x0, x0, w1, sxtw #3
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size scaled, .-scaled
; expect:  .p2align 2
; expect:  .globl multiply_add
; expect:  .type multiply_add,%function
; expect: multiply_add:
; expect:  .cfi_startproc
; expect:  madd w0, w0, w1, w2
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size multiply_add, .-multiply_add
; expect:  .p2align 2
; expect:  .globl field
; expect:  .type field,%function
; expect: field:
; expect:  .cfi_startproc
; expect:  ubfx w0, w0, #4, #9
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size field, .-field
; expect:  .p2align 2
; expect:  .globl between
; expect:  .type between,%function
; expect: between:
; expect:  .cfi_startproc
; expect:  cmp w0, w1
; expect:  ccmp w0, w2, #0, ge
; expect:  csel w0, w1, w2, lt
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size between, .-between
; expect:  .p2align 2
; expect:  .globl bit_five
; expect:  .type bit_five,%function
; expect: bit_five:
; expect:  .cfi_startproc
; expect:  tbnz w0, #5, .LBB4_2
; expect:  mov w0, w1
; expect:  ret
; expect: .LBB4_2:
; expect:  mul w0, w1, w1
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size bit_five, .-bit_five
; expect:  .section ".note.GNU-stack","",%progbits
