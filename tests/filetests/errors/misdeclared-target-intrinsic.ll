; targets: x86_64
; error: 5:3: `llvm.x86.sse.min.ss` with these operands

define <4 x float> @f(<4 x float> %a, i32 %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %a, i32 %b)
  ret <4 x float> %r
}
