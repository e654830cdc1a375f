; targets: x86_64
; fires: fp.wide
; A double would lose the 1 in each.
; run: @extended(1.0e18) == 1.0
; run: @quad(1.0e30) == 1.0
define double @extended(double %big) {
  %x = fpext double %big to x86_fp80
  %sum = fadd x86_fp80 %x, 0xK3FFF8000000000000000
  %rest = fsub x86_fp80 %sum, %x
  %r = fptrunc x86_fp80 %rest to double
  ret double %r
}

define double @quad(double %big) {
  %x = fpext double %big to fp128
  %sum = fadd fp128 %x, 0xL00000000000000003FFF000000000000
  %rest = fsub fp128 %sum, %x
  %r = fptrunc fp128 %rest to double
  ret double %r
}
