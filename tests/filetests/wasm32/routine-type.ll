; targets: wasm32
; The routine's type must not be taken from an intrinsic that only a body declares.
; run: @routine_and_intrinsics(1000, 7) == 2
define i128 @routine_and_intrinsics(i128 %a, i128 %b) {
  %rest = urem i128 %a, %b
  %least = call i128 @llvm.umin.i128(i128 %rest, i128 %a)
  %most = call i128 @llvm.umax.i128(i128 %least, i128 %rest)
  %ones = call i128 @llvm.ctpop.i128(i128 %most)
  ret i128 %ones
}
