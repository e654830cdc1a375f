; Lanes are stretched on the Arm targets and padded on x86-64; three bytes go one by one everywhere.
; targets: aarch64 x86_64 armv7 wasm32 riscv64 riscv32
; fires: call.vector
; run: @four_bytes(0x04030201) == 0x08060402
; run: @three_bytes(0x030201) == 0x060402
; run: @mask(0x01000100) == 10

define <4 x i8> @double_four(<4 x i8> %v) noinline {
  %r = add <4 x i8> %v, %v
  ret <4 x i8> %r
}

define i32 @four_bytes(i32 %bits) {
  %v = bitcast i32 %bits to <4 x i8>
  %w = call <4 x i8> @double_four(<4 x i8> %v)
  %r = bitcast <4 x i8> %w to i32
  ret i32 %r
}

define <3 x i8> @double_three(<3 x i8> %v) noinline {
  %r = add <3 x i8> %v, %v
  ret <3 x i8> %r
}

define i24 @three_bytes(i24 %bits) {
  %v = bitcast i24 %bits to <3 x i8>
  %w = call <3 x i8> @double_three(<3 x i8> %v)
  %r = bitcast <3 x i8> %w to i24
  ret i24 %r
}

define i4 @pack(<4 x i1> %v) noinline {
  %r = bitcast <4 x i1> %v to i4
  ret i4 %r
}

define i4 @mask(i32 %bits) {
  %v = bitcast i32 %bits to <4 x i8>
  %set = icmp ne <4 x i8> %v, zeroinitializer
  %r = call i4 @pack(<4 x i1> %set)
  ret i4 %r
}
