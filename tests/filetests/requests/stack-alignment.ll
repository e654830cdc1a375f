; honours: alignstack override-stack-alignment tailcc
; has: andq $-128, %rsp
; has: andq $-32, %rsp
; has: retq $
declare void @callee()

define void @stricter() alignstack(128) {
  call void @callee()
  ret void
}

define void @calls() {
  call void @callee()
  ret void
}

define tailcc void @pops(i64, i64, i64, i64, i64, i64, i64) {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 32}
