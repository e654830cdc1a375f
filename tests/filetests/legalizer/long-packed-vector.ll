; 150 lanes of 59 bits are too many for one integer. Lane 149 starts at bit 7 of byte 1098.
; run: @stored(0x3FF00000000001) == 0x1FF80000000000FF
; run: @loaded(0x1FF80000000000FF) == 0x3FF00000000001
@bytes = global [1120 x i8] zeroinitializer

define i64 @stored(i64 %x) {
  %lane = trunc i64 %x to i59
  %lanes = insertelement <150 x i59> splat (i59 -1), i59 %lane, i32 149
  store volatile <150 x i59> %lanes, ptr @bytes, align 1
  %word = load volatile i64, ptr getelementptr (i8, ptr @bytes, i32 1098), align 1
  ret i64 %word
}

define i64 @loaded(i64 %word) {
  store volatile i64 %word, ptr getelementptr (i8, ptr @bytes, i32 1098), align 1
  store volatile i8 0, ptr getelementptr (i8, ptr @bytes, i32 1106)
  %lanes = load volatile <150 x i59>, ptr @bytes, align 1
  %lane = extractelement <150 x i59> %lanes, i32 149
  %x = zext i59 %lane to i64
  ret i64 %x
}
