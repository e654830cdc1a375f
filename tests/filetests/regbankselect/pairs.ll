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
; expect:   %bits.lo:gpr(i32) in $r0, %bits.hi:gpr(i32) in $r1, %x:fpr(f32) in $d0, %n:gpr(i32) in $r2 = G_ARGUMENTS
; expect:   %a:fpr(f64) = G_MERGE_VALUES %bits.lo, %bits.hi
; expect:   %b:fpr(f64) = G_FPEXT %x
; expect:   %c:fpr(f64) = G_SITOFP %n
; expect:   %ab:fpr(f64) = G_FADD %a, %b
; expect:   %sum:fpr(f64) = G_FADD %ab, %c
; expect:   %r.lo:gpr(i32), %r.hi:gpr(i32) = G_UNMERGE_VALUES %sum
; expect:   G_RET %r.lo in $r0, %r.hi in $r1
