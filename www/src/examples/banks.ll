; Flipping a sign with integer logic makes a float
; cross between the two kinds of register.

define float @flip(ptr %from, float %scale, i32 %sign) {
  %x = load float, ptr %from
  %scaled = fmul float %x, %scale
  %bits = bitcast float %scaled to i32
  %flipped = xor i32 %bits, %sign
  %back = bitcast i32 %flipped to float
  %result = fadd float %back, %scale
  ret float %result
}
