; flags: -disable-rule=int.divide.constant
; does-not-fire: int.divide.constant
; run: @seventh(-1) == 613566756
define i32 @seventh(i32 %a) {
  %r = udiv i32 %a, 7
  ret i32 %r
}
