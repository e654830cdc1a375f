; fires: switch.partition
; run: @pick(0) == 1
; run: @pick(9000) == 1
; run: @pick(9004) == 5
; run: @pick(5) == 0
; run: @pick(8999) == 0
define i32 @pick(i32 %x) {
  switch i32 %x, label %other [
    i32 0, label %to1
    i32 1, label %to2
    i32 2, label %to3
    i32 3, label %to4
    i32 4, label %to5
    i32 9000, label %to1
    i32 9001, label %to2
    i32 9002, label %to3
    i32 9003, label %to4
    i32 9004, label %to5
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
