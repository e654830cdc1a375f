; targets: wasm32
; One function that asks for SIMD gives it to all, so that they agree on how vectors are passed.
; does-not-fire: vec.scalarize
; run: @caller(5) == 40
define internal <4 x i32> @callee(<4 x i32> %a, <4 x i32> %b) noinline "target-features"="+simd128" {
  %sum = add <4 x i32> %a, <i32 1, i32 2, i32 3, i32 4>
  %r = shufflevector <4 x i32> %sum, <4 x i32> %b, <4 x i32> <i32 4, i32 2, i32 poison, i32 0>
  ret <4 x i32> %r
}

define i32 @caller(i32 %x) {
  %one = insertelement <4 x i32> poison, i32 %x, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %both = call <4 x i32> @callee(<4 x i32> %all, <4 x i32> %all)
  %product = mul <4 x i32> %both, %all
  %r = extractelement <4 x i32> %product, i32 1
  ret i32 %r
}
; expect: (module
; expect:   (type (;0;) (func (param v128 v128) (result v128)))
; expect:   (type (;1;) (func (param i32) (result i32)))
; expect:   (func $callee (param v128 v128) (result v128)
; expect:     local.get 0
; expect:     v128.const i32x4 0x00000001 0x00000000 0x00000003 0x00000000
; expect:     i32x4.add
; expect:     local.get 1
; expect:     i8x16.shuffle 16 17 18 19 8 9 10 11 0 1 2 3 0 1 2 3
; expect:     return)
; expect:   (func $caller (param i32) (result i32)
; expect:     (local v128)
; expect:     local.get 0
; expect:     i32x4.splat
; expect:     local.tee 1
; expect:     local.get 1
; expect:     call $callee
; expect:     local.get 1
; expect:     i32x4.mul
; expect:     i32x4.extract_lane 1
; expect:     return)
; expect:   (table 1 funcref)
; expect:   (memory 128)
; expect:   (global $__stack_pointer (mut i32) (i32.const 8388608))
; expect:   (global i32 (i32.const 8388608))
; expect:   (export "caller" (func $caller))
; expect:   (export "memory" (memory 0))
; expect:   (export "__indirect_function_table" (table 0))
; expect:   (export "__stack_pointer" (global 0))
; expect:   (export "__heap_base" (global 1))
; expect: )
