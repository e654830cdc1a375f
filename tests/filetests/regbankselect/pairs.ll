; targets: armv7
; stop-after: regbankselect
; fires: bank.arm.merge bank.arm.unmerge bank.arm.resize bank.arm.convert
; run: @grow(0x4000000000000000, 1.5, 3) == 0x401A000000000000
define i64 @grow(i64 %bits, float %x, i32 %n) {
  %a = bitcast i64 %bits to double
  %b = fpext float %x to double
  %c = sitofp i32 %n to double
  %ab = fadd double %a, %b
  %sum = fadd double %ab, %c
  %r = bitcast double %sum to i64
  ret i64 %r
}
; expect: ; @grow after regbankselect
; expect: bb.0:
; expect:   %0:gpr(i32) in $r0, %1:gpr(i32) in $r1, %2:fpr(f32) in $d0, %3:gpr(i32) in $r2 = G_ARGUMENTS
; expect:   %14:fpr(f64) = G_MERGE_VALUES %0, %1
; expect:   %6:fpr(f64) = G_FPEXT %2
; expect:   %7:fpr(f64) = G_SITOFP %3
; expect:   %8:fpr(f64) = G_FADD %14, %6
; expect:   %9:fpr(f64) = G_FADD %8, %7
; expect:   %15:gpr(i32), %16:gpr(i32) = G_UNMERGE_VALUES %9
; expect:   G_RET %15 in $r0, %16 in $r1
