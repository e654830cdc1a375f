; targets: aarch64 x86_64 armv7 wasm32 riscv64 riscv32
; fires: select.hoist
; run: @mix(1) == 1
; run: @mix(3) == 0xDFE93819029B6F60
; run: @halve(40.0, 3) == 5.875
; run: @halve(40.0, 0) == 40.0
; run: @halve_with_call(40.0, 2) == 10.0

; The multiplier is made once, though it is used twice.
define i64 @mix(i64 %n) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %fewer, %loop ]
  %hash = phi i64 [ 0, %entry ], [ %next, %loop ]
  %once = mul i64 %hash, 1099511628211
  %twice = mul i64 %once, 1099511628211
  %next = xor i64 %twice, %left
  %fewer = add i64 %left, -1
  %again = icmp ne i64 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret i64 %next
}

; The way round the loop does not make the constants.
define double @halve(double %x, i32 %n) {
entry:
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %done, label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %value = phi double [ %x, %entry ], [ %next, %loop ]
  %more = fadd double %value, 1.0
  %next = fmul double %more, 0.5
  %fewer = add i32 %left, -1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  %result = phi double [ %x, %entry ], [ %next, %loop ]
  ret double %result
}

define void @rest() {
  ret void
}

; Here the constant stays in the loop.
define double @halve_with_call(double %x, i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %value = phi double [ %x, %entry ], [ %next, %loop ]
  call void @rest()
  %next = fmul double %value, 0.5
  %fewer = add i32 %left, -1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret double %next
}
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl mix
; expect:  .type mix,%function
; expect: mix:
; expect:  .cfi_startproc
; expect:  mov x1, #435
; expect:  movk x1, #256, lsl #32
; expect:  mov w2, #0
; expect: .LBB0_1:
; expect:  mul x3, x2, x1
; expect:  mul x3, x3, x1
; expect:  eor x2, x3, x0
; expect:  sub x0, x0, #1
; expect:  cbnz x0, .LBB0_1
; expect:  mov x0, x2
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size mix, .-mix
; expect:  .p2align 2
; expect:  .globl halve
; expect:  .type halve,%function
; expect: halve:
; expect:  .cfi_startproc
; expect:  cbz w0, .LBB1_2
; expect:  fmov d1, #0.5
; expect:  fmov d2, #1.0
; expect: .LBB1_1:
; expect:  fadd d3, d0, d2
; expect:  fmul d0, d3, d1
; expect:  sub w0, w0, #1
; expect:  cbnz w0, .LBB1_1
; expect: .LBB1_2:
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size halve, .-halve
; expect:  .p2align 2
; expect:  .globl rest
; expect:  .type rest,%function
; expect: rest:
; expect:  .cfi_startproc
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size rest, .-rest
; expect:  .p2align 2
; expect:  .globl halve_with_call
; expect:  .type halve_with_call,%function
; expect: halve_with_call:
; expect:  .cfi_startproc
; expect:  stp x30, x19, [sp, #-32]!
; expect:  .cfi_def_cfa 31, 32
; expect:  .cfi_offset 30, -32
; expect:  .cfi_offset 19, -24
; expect:  str d8, [sp, #16]
; expect:  .cfi_offset 72, -16
; expect:  mov w19, w0
; expect:  fmov d8, d0
; expect: .LBB3_1:
; expect:  bl rest
; expect:  fmov d0, #0.5
; expect:  fmul d8, d8, d0
; expect:  sub w19, w19, #1
; expect:  cbnz w19, .LBB3_1
; expect:  fmov d0, d8
; expect:  ldr d8, [sp, #16]
; expect:  ldp x30, x19, [sp], #32
; expect:  .cfi_def_cfa 31, 0
; expect:  .cfi_restore 19
; expect:  .cfi_restore 30
; expect:  .cfi_restore 72
; expect:  ret
; expect:  .cfi_endproc
; expect:  .size halve_with_call, .-halve_with_call
; expect:  .section ".note.GNU-stack","",%progbits
