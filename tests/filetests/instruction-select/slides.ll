; run: @rotate8(0x81) == 0x0C
; run: @rotate16(0x8001, 17) == 0xC000
; run: @distance(3, 10) == 7
; run: @distance(10, 3) == 7
; run: @mean(-4294967296, 0x300000002) == 0x100000001
; run: @mean(9, 2) == 5
; run: @seventh(-2147483648) == -306783378
; run: @seventh(2147483647) == 306783378
; run: @seventh(-6) == 0
; run: @tenth(0xFFFFFFFF) == 429496729
; has: rolb
define i8 @rotate8(i8 %x) {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 3)
  ret i8 %r
}

define i16 @rotate16(i16 %x, i16 %by) {
  %r = call i16 @llvm.fshr.i16(i16 %x, i16 %x, i16 %by)
  ret i16 %r
}

define i32 @distance(i32 %x, i32 %y) {
  %difference = sub i32 %x, %y
  %r = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  ret i32 %r
}

define i64 @mean(i64 %a, i64 %b) {
  %difference = sub i64 %a, %b
  %size = call i64 @llvm.abs.i64(i64 %difference, i1 false)
  %least = call i64 @llvm.smin.i64(i64 %a, i64 %b)
  %half = lshr i64 %size, 1
  %r = add i64 %half, %least
  ret i64 %r
}

define i32 @seventh(i32 %x) {
  %r = sdiv i32 %x, 7
  ret i32 %r
}

define i32 @tenth(i32 %x) {
  %r = udiv i32 %x, 10
  ret i32 %r
}
