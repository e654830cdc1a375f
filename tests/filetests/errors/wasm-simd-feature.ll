; targets: wasm32
; error: 4:3: needs the feature `simd128`
define i32 @f(<16 x i8> %a) {
  %r = call i32 @llvm.wasm.bitmask.v16i8(<16 x i8> %a)
  ret i32 %r
}
