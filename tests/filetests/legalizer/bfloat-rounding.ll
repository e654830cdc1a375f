; Each input lies just beside a tie, and the nearest double lies on it.
; run: @unsigned(0x4040000000000001) == 0x5E81
; run: @unsigned(0x4040000000000000) == 0x5E80
; run: @unsigned(0x80FFFFFFFFFFFFFF) == 0x5F01
; run: @unsigned(0x817FFFFFFFFFFFFF) == 0x5F01
; run: @unsigned(3) == 0x4040
; run: @signed(0xBFBFFFFFFFFFFFFF) == 0xDE81
; run: @signed(0x8000000000000000) == 0xDF00
; run: @signed(0) == 0
; run: @wide(0x10100000000000000000000001) == 0x7181
; run: @fused(0x3FC0, 0x3F83, 0x0080) == 0x3FC5
; run: @fused(0x3FC0, 0x3F83, 0x8080) == 0x3FC4
; run: @fused(0x3FC0, 0x3F81, 0x8080) == 0x3FC1
; run: @fused(0xBFC0, 0x3F81, 0x0080) == 0xBFC1
; run: @fused(0x3FC0, 0x3F81, 0) == 0x3FC2
; run: @fused(0x7F80, 0x3F80, 0x3F80) == 0x7F80
; run: @folded() == 0x5E81
define i16 @unsigned(i64 %x) {
  %rounded = uitofp i64 %x to bfloat
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}

define i16 @signed(i64 %x) {
  %rounded = sitofp i64 %x to bfloat
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}

define i16 @wide(i128 %x) {
  %rounded = sitofp i128 %x to bfloat
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}

define i16 @fused(i16 %a, i16 %b, i16 %c) {
  %x = bitcast i16 %a to bfloat
  %y = bitcast i16 %b to bfloat
  %z = bitcast i16 %c to bfloat
  %rounded = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %z)
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}

define i16 @folded() {
  %rounded = uitofp i64 u0x4040000000000001 to bfloat
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}
