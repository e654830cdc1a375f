; run: @nibbles(0xF7) == 22
; targets: riscv32 riscv64 x86_64 aarch64 armv7 wasm32
; lacks: slli
define i32 @nibbles(i32 %x) {
  %short = trunc i32 %x to i16
  %above = lshr i32 %x, 4
  %high = trunc i32 %above to i16
  %first = and i16 %short, 15
  %second = and i16 %high, 15
  %sum = add i16 %first, %second
  %r = zext i16 %sum to i32
  ret i32 %r
}
