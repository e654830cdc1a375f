; NEON would take the smallest float for zero, so it adds only where that is allowed.
; targets: armv7
; honours: denormal-fp-math denormal-fp-math-f32 unsafe-fp-math flush-subnormals
; has: vadd.f32 q
; run: @doubled_bits(1) == 2
define <4 x float> @all(<4 x float> %v) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fadd <4 x float> %v, %v
  ret <4 x float> %r
}

define <4 x float> @singles(<4 x float> %v) "denormal-fp-math-f32"="preserve-sign" {
  %r = fadd <4 x float> %v, %v
  ret <4 x float> %r
}

define <4 x float> @fast(<4 x float> %v) "unsafe-fp-math"="true" {
  %r = fadd <4 x float> %v, %v
  ret <4 x float> %r
}

define <4 x float> @by_feature(<4 x float> %v) "target-features"="+flush-subnormals" {
  %r = fadd <4 x float> %v, %v
  ret <4 x float> %r
}

define <4 x float> @exact(<4 x float> %v) noinline {
  %r = fadd <4 x float> %v, %v
  ret <4 x float> %r
}

define i32 @doubled_bits(i32 %bits) {
  %lanes = insertelement <4 x i32> zeroinitializer, i32 %bits, i32 0
  %v = bitcast <4 x i32> %lanes to <4 x float>
  %sum = call <4 x float> @exact(<4 x float> %v)
  %sums = bitcast <4 x float> %sum to <4 x i32>
  %r = extractelement <4 x i32> %sums, i32 0
  ret i32 %r
}
