; fires: switch.bits switch.bits.emit
; does-not-fire: switch.table.emit
; run: @pick(1) == 1
; run: @pick(17) == 1
; run: @pick(30) == 1
; run: @pick(0) == 0
; run: @pick(31) == 0
; run: @pick(65) == 0
define i32 @pick(i32 %x) {
  switch i32 %x, label %other [
    i32 1, label %to1
    i32 9, label %to1
    i32 17, label %to1
    i32 30, label %to1
  ]
to1:
  ret i32 1
other:
  ret i32 0
}
