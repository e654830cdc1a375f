; targets: wasm32
; honours: simd128

; has: i32x4.add
define <4 x i32> @with_simd128(<4 x i32> %a) "target-features"="+simd128" {
  %r = add <4 x i32> %a, %a
  ret <4 x i32> %r
}
