; targets: aarch64 x86_64 armv7 wasm32
; Shuffles of two vectors that no one instruction does. Each result's lanes come back as its bytes, lowest first.
; run: @one_replaced(0x13121110, 0x17161514) == 0x13171110
; run: @one_brought_in(0x13121110, 0x17161514) == 0x10131611
; run: @two_and_two(0x13121110, 0x17161514) == 0x17121015
; run: @three_from_second(0x13121110, 0x17161514) == 0x16111714

define i32 @one_replaced(i32 %x, i32 %y) {
  %a = call <4 x i32> @spread(i32 %x)
  %b = call <4 x i32> @spread(i32 %y)
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 1, i32 7, i32 3>
  %result = call i32 @gather(<4 x i32> %mixed)
  ret i32 %result
}

define i32 @one_brought_in(i32 %x, i32 %y) {
  %a = call <4 x i32> @spread(i32 %x)
  %b = call <4 x i32> @spread(i32 %y)
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 6, i32 3, i32 0>
  %result = call i32 @gather(<4 x i32> %mixed)
  ret i32 %result
}

define i32 @two_and_two(i32 %x, i32 %y) {
  %a = call <4 x i32> @spread(i32 %x)
  %b = call <4 x i32> @spread(i32 %y)
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 5, i32 0, i32 2, i32 7>
  %result = call i32 @gather(<4 x i32> %mixed)
  ret i32 %result
}

define i32 @three_from_second(i32 %x, i32 %y) {
  %a = call <4 x i32> @spread(i32 %x)
  %b = call <4 x i32> @spread(i32 %y)
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 7, i32 1, i32 6>
  %result = call i32 @gather(<4 x i32> %mixed)
  ret i32 %result
}

define <4 x i32> @spread(i32 %x) {
  %bytes = bitcast i32 %x to <4 x i8>
  %lanes = zext <4 x i8> %bytes to <4 x i32>
  ret <4 x i32> %lanes
}

define i32 @gather(<4 x i32> %lanes) {
  %bytes = trunc <4 x i32> %lanes to <4 x i8>
  %x = bitcast <4 x i8> %bytes to i32
  ret i32 %x
}
