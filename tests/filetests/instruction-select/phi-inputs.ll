; stop-after: instruction-select
; fires: select.keep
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
; expect:   %0:gpr(i32) in $rdi, %1:gpr(i64) in $rsi, %2:gpr(i32) in $rdx, %3:gpr(i64) in $rcx = G_ARGUMENTS
; expect:   test.i8 %0, 1
; expect:   j ne, bb.1, bb.3
; expect: bb.3:
; expect:   G_BR bb.2(%2)
; expect: bb.1:
; expect:   mov.i32 [%3], %2
; expect:   G_BR bb.2(%1)
; expect: bb.2:
; expect:   %7:gpr(i32) = G_PHI
; expect:   ret %7 in $rax
