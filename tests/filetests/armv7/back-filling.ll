; The second float fills the gap that the double left, and the i64 skips an odd register.
; targets: armv7
; run: @mix(1.0, 2.0, 4.0, 8, 0x1000000000) == 68719476751.0
; fires: bank.arm.soft
define double @mix(float %a, double %b, float %c, i32 %n, i64 %wide) nounwind {
  %ac = fadd float %a, %c
  %long = fpext float %ac to double
  %sum = fadd double %long, %b
  %m = zext i32 %n to i64
  %both = add i64 %wide, %m
  %rest = urem i64 %both, %wide
  %all = or i64 %rest, %wide
  %more = sitofp i64 %all to double
  %r = fadd double %sum, %more
  ret double %r
}
; expect:  .syntax unified
; expect:  .arch armv7-a
; expect:  .fpu neon
; expect:  .arch_extension idiv
; expect:  .arm
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl mix
; expect:  .type mix,%function
; expect: mix:
; expect:  .fnstart
; expect:  push {r4, r5, lr}
; expect:  vpush {d8}
; expect:  sub sp, sp, #4
; expect:  mov r4, r2
; expect:  mov r5, r3
; expect:  vmov.f32 s4, s1
; expect:  vadd.f32 s0, s0, s4
; expect:  vcvt.f64.f32 d0, s0
; expect:  vadd.f64 d8, d0, d1
; expect:  adds r0, r2, r0
; expect:  adc r1, r3, #0
; expect:  bl __aeabi_uldivmod
; expect:  orr r0, r2, r4
; expect:  orr r1, r3, r5
; expect:  bl __aeabi_l2d
; expect:  vmov d1, r0, r1
; expect:  vadd.f64 d0, d8, d1
; expect:  add sp, sp, #4
; expect:  vpop {d8}
; expect:  pop {r4, r5, pc}
; expect:  .size mix, .-mix
; expect:  .cantunwind
; expect:  .fnend
; expect:  .eabi_attribute 6, 10 @ Tag_CPU_arch
; expect:  .eabi_attribute 7, 65 @ Tag_CPU_arch_profile
; expect:  .eabi_attribute 8, 1 @ Tag_ARM_ISA_use
; expect:  .eabi_attribute 9, 2 @ Tag_THUMB_ISA_use
; expect:  .eabi_attribute 10, 3 @ Tag_FP_arch
; expect:  .eabi_attribute 12, 1 @ Tag_Advanced_SIMD_arch
; expect:  .eabi_attribute 20, 1 @ Tag_ABI_FP_denormal
; expect:  .eabi_attribute 23, 3 @ Tag_ABI_FP_number_model
; expect:  .eabi_attribute 24, 1 @ Tag_ABI_align_needed
; expect:  .eabi_attribute 25, 1 @ Tag_ABI_align_preserved
; expect:  .eabi_attribute 28, 1 @ Tag_ABI_VFP_args
; expect:  .eabi_attribute 34, 1 @ Tag_CPU_unaligned_access
; expect:  .eabi_attribute 38, 1 @ Tag_ABI_FP_16bit_format
; expect:  .section ".note.GNU-stack","",%progbits
