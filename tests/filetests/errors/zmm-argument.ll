; targets: x86_64
; error: 5:3: passing a v16f32 in AVX-512's `zmm` registers
declare void @g(<16 x float>)
define void @f() "target-features"="+avx512f" {
  call void @g(<16 x float> zeroinitializer)
  ret void
}
