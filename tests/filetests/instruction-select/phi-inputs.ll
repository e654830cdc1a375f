; stop-after: instruction-select
define i32 @f(i1 %c, i64 %x, i32 %y, ptr %p) {
entry:
  %low = trunc i64 %x to i32
  br i1 %c, label %then, label %end
then:
  store i32 %y, ptr %p
  br label %end
end:
  %r = phi i32 [%y, %entry], [%low, %then]
  ret i32 %r
}
; expect: ; @f after instruction-select
; expect: bb.0:
; expect:   %c.passed:gpr(i32) in $rdi, %x:gpr(i64) in $rsi, %y:gpr(i32) in $rdx, %p:gpr(i64) in $rcx = G_ARGUMENTS
; expect:   test.i8 %c.passed, 1
; expect:   jne bb.1, bb.3
; expect: bb.3:
; expect:   G_BR bb.2(%y)
; expect: bb.1:
; expect:   mov.i32 [%p], %y
; expect:   G_BR bb.2(%x)
; expect: bb.2:
; expect:   %r:gpr(i32) = G_PHI
; expect:   ret %r in $rax
