; stop-after: instruction-select
; fires: select.keep
define i64 @f(i1 %c, ptr %p, i32 %x) {
entry:
  %slot = alloca i8
  br i1 %c, label %then, label %end
then:
  %wide = zext i32 %x to i64
  %same = freeze i64 %wide
  br label %end
end:
  %r = phi i64 [5, %entry], [%same, %then]
  %q = phi ptr [%slot, %entry], [@f, %then]
  store ptr %q, ptr %p
  ret i64 %r
}
; expect: ; @f after instruction-select
; expect: bb.0:
; expect:   %0:gpr(i32) in $rdi, %1:gpr(i64) in $rsi, %2:gpr(i32) in $rdx = G_ARGUMENTS
; expect:   test.i8 %0, 1
; expect:   j ne, bb.1, bb.3
; expect: bb.3:
; expect:   %16:gpr(i64) = mov.i32 5
; expect:   %17:gpr(i64) = lea.i64 [%stack.0]
; expect:   G_BR bb.2(%16, %17)
; expect: bb.1:
; expect:   %7:gpr(i64) = mov.i32 %2
; expect:   %15:gpr(i64) = mov.i64 [@f]
; expect:   G_BR bb.2(%7, %15)
; expect: bb.2:
; expect:   %9:gpr(i64) = G_PHI
; expect:   %10:gpr(i64) = G_PHI
; expect:   mov.i64 [%1], %10
; expect:   ret %9 in $rax
