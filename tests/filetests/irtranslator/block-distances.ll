; fires: flow.indirectbr
; run: @jump(0) == 10
; run: @jump(1) == 20
; run: @jump(2) == 30
define i32 @jump(i32 %index) {
entry:
  %place = getelementptr i16, ptr @distances, i32 %index
  %distance = load i16, ptr %place
  %to = getelementptr i8, ptr blockaddress(@jump, %second), i16 %distance
  indirectbr ptr %to, [label %first, label %second, label %third]
first:
  ret i32 10
second:
  ret i32 20
third:
  ret i32 30
}

@whole = global ptr blockaddress(@jump, %first)
@distances = constant [3 x i16] [
  i16 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@jump, %first) to i64), i64 ptrtoint (ptr blockaddress(@jump, %second) to i64)) to i16),
  i16 0,
  i16 sub (i16 ptrtoint (ptr blockaddress(@jump, %third) to i16), i16 ptrtoint (ptr blockaddress(@jump, %second) to i16))
]
