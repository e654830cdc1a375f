; The sign of a wide value is that of its top word, even where that word is a constant.
; run: @zeros_above(0x8000000000000000, 4) == 0x0800000000000000
; run: @zeros_above_by_four(0x8000000000000000) == 0x0800000000000000
; run: @ones_above(0x10, 4) == 0xF000000000000001
; run: @zeros_above_word(0x80000000, 4) == 0x08000000

define i64 @zeros_above(i64 %x, i128 %n) {
  %wide = zext i64 %x to i128
  %shifted = ashr i128 %wide, %n
  %r = trunc i128 %shifted to i64
  ret i64 %r
}

define i64 @zeros_above_by_four(i64 %x) {
  %wide = zext i64 %x to i128
  %shifted = ashr i128 %wide, 4
  %r = trunc i128 %shifted to i64
  ret i64 %r
}

define i64 @ones_above(i64 %x, i128 %n) {
  %wide = zext i64 %x to i128
  %negative = or i128 %wide, -18446744073709551616
  %shifted = ashr i128 %negative, %n
  %r = trunc i128 %shifted to i64
  ret i64 %r
}

define i64 @zeros_above_word(i32 %x, i64 %n) {
  %wide = zext i32 %x to i64
  %r = ashr i64 %wide, %n
  ret i64 %r
}
