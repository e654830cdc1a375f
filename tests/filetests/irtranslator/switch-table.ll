; fires: switch.cluster switch.table switch.table.emit switch.width
; run: @pick(-2) == 1
; run: @pick(0) == 3
; run: @pick(3) == 5
; run: @pick(-3) == 0
; run: @pick(1) == 0
; run: @pick(4) == 0
define i32 @pick(i8 %x) {
  switch i8 %x, label %other [
    i8 -2, label %to1
    i8 -1, label %to2
    i8 0, label %to3
    i8 2, label %to4
    i8 3, label %to5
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
  ret i32 0
}
