; targets: armv7
; honours: arm_aapcscc
; has: r0, r1
define arm_aapcscc double @twice(double %x) {
  %r = fadd double %x, %x
  ret double %r
}
