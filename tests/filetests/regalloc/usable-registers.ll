; flags: -usable-registers=4
; fires: regalloc.spill regalloc.reload
; run: @mix(1, 2, 3, 4, 5, 6) == 122
define i32 @mix(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %ab = mul i32 %a, %b
  %cd = mul i32 %c, %d
  %ef = mul i32 %e, %f
  %ac = add i32 %a, %c
  %be = add i32 %b, %e
  %df = shl i32 %d, %b
  %q = udiv i32 %ef, %ac
  %1 = add i32 %ab, %cd
  %2 = add i32 %1, %ef
  %3 = mul i32 %be, %q
  %4 = add i32 %2, %3
  %5 = add i32 %4, %df
  %6 = add i32 %5, %be
  %7 = add i32 %6, %f
  ret i32 %7
}
