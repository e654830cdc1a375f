; stop-after: legalizer
; fires: int.width
; run: @carry(0xFFFFFFFFFFFFFFFF, 1) == 0x10000000000000000
; run: @halve(-6) == -3
define i128 @carry(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}
define i5 @halve(i5 %a) {
  %r = ashr i5 %a, 1
  ret i5 %r
}
; expect: ; @carry after legalizer
; expect: bb.0:
; expect:   %a.lo:i64 in $rdi, %a.hi:i64 in $rsi, %b.lo:i64 in $rdx, %b.hi:i64 in $rcx = G_ARGUMENTS
; expect:   %r.lo:i64, %r.hi:i64 = G_ADD_PAIR %a.lo, %a.hi, %b.lo, %b.hi
; expect:   G_RET %r.lo in $rax, %r.hi in $rdx
; expect: ; @halve after legalizer
; expect: bb.0:
; expect:   %a.passed:i32 in $rdi = G_ARGUMENTS
; expect:   %r.2:i32 = G_SHL %a.passed, i32 27
; expect:   %r.1:i32 = G_ASHR %r.2, i32 27
; expect:   %r:i32 = G_ASHR %r.1, i32 1
; expect:   G_RET %r in $rax
