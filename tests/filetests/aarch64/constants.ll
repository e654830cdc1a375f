; targets: aarch64
; fires: a64.constant
; run: @scramble(1) == 0x123456789ABCDEF1
; run: @mostly_ones(0) == 0xFFFF1234FFFF5678
; run: @masked(0xFFFFFFFF) == 0x00FF00FF
define i64 @scramble(i64 %x) {
  %r = xor i64 %x, u0x123456789ABCDEF0
  ret i64 %r
}
define i64 @mostly_ones(i64 %x) {
  %r = add i64 %x, u0xFFFF1234FFFF5678
  ret i64 %r
}
define i32 @masked(i32 %x) {
  %r = and i32 %x, u0x00FF00FF
  ret i32 %r
}
; expect:
