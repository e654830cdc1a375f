; fires: switch.tree switch.range switch.unreachable
; run: @pick(-500) == 1
; run: @pick(700) == 3
; run: @pick(80000) == 5
define i32 @pick(i32 %x) {
  switch i32 %x, label %other [
    i32 -500, label %to1
    i32 0, label %to2
    i32 1, label %to2
    i32 700, label %to3
    i32 9000, label %to4
    i32 80000, label %to5
  ]
to1:
  ret i32 1
to2:
  ret i32 2
to3:
  ret i32 3
to4:
  ret i32 4
to5:
  ret i32 5
other:
  unreachable
}
