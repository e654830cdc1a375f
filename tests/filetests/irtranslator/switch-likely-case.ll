; fires: switch.peel
; run: @pick(1) == 1
; run: @pick(3000) == 3
; run: @pick(40000) == 4
; run: @pick(2) == 0
define i32 @pick(i32 %x) {
  switch i32 %x, label %other [
    i32 1, label %to1
    i32 200, label %to2
    i32 3000, label %to3
    i32 40000, label %to4
  ], !prof !0
to1:
  ret i32 1
to2:
  ret i32 2
to3:
  ret i32 3
to4:
  ret i32 4
other:
  ret i32 0
}
!0 = !{!"branch_weights", i32 1, i32 1, i32 1, i32 900, i32 1}
