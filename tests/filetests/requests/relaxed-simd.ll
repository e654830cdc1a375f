; targets: wasm32
; honours: relaxed-simd

; has: i32x4.add
define <4 x i32> @with_relaxed_simd(<4 x i32> %a) "target-features"="+relaxed-simd" {
  %r = add <4 x i32> %a, %a
  ret <4 x i32> %r
}
