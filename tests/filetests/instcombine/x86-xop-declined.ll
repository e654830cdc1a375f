; LLVM crashes on this call, so it stands apart from the cases that LLVM checks.
; error: 6:3: vpcomd

; declines: x86.vpcom.const: the predicate %c is constant
define <4 x i32> @x86.vpcom.const(<4 x i32> %a, <4 x i32> %b, i8 %c) {
  %r = call <4 x i32> @llvm.x86.xop.vpcomd(<4 x i32> %a, <4 x i32> %b, i8 %c)
  ret <4 x i32> %r
}
