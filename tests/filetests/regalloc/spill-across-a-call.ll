; fires: regalloc.spill regalloc.reload
; run: @across(1.5) == 4.5
define double @twice(double %x) {
  %r = fadd double %x, %x
  ret double %r
}
define double @across(double %x) {
  %y = call double @twice(double %x)
  %r = fadd double %x, %y
  ret double %r
}
