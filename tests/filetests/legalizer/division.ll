; fires: int.divide int.divide.constant int.power-of-two
; run: @wide(0x300000000000000000000000000000000000001, 3) == 0x100000000000000000000000000000000000000
; run: @seventh(-1) == 613566756
; run: @eighth(-15) == -1
define i192 @wide(i192 %a, i192 %b) {
  %r = udiv i192 %a, %b
  ret i192 %r
}
define i32 @seventh(i32 %a) {
  %r = udiv i32 %a, 7
  ret i32 %r
}
define i32 @eighth(i32 %a) {
  %r = sdiv i32 %a, 8
  ret i32 %r
}
