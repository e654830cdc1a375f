; stop-after: irtranslator
; flags: -O0
; fires: hint.drop hint.expect hint.isconstant
; run: @hints(5) == 5
define i32 @hints(i32 %x) {
  call void @llvm.assume(i1 true)
  %likely = call i32 @llvm.expect.i32(i32 %x, i32 1)
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %r = select i1 %known, i32 0, i32 %likely
  ret i32 %r
}
; expect: ; @hints after irtranslator
; expect: bb.0:
; expect:   %0:i32 in $rdi = G_ARGUMENTS
; expect:   G_RET %0 in $rax
