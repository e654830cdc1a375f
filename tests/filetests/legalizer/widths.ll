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
; expect:   %0:i64 in $rdi, %1:i64 in $rsi, %2:i64 in $rdx, %3:i64 in $rcx = G_ARGUMENTS
; expect:   %9:i64, %10:i64 = G_ADD_PAIR %0, %1, %2, %3
; expect:   G_RET %9 in $rax, %10 in $rdx
; expect: ; @halve after legalizer
; expect: bb.0:
; expect:   %0:i32 in $rdi = G_ARGUMENTS
; expect:   %7:i32 = G_SHL %0, i32 27
; expect:   %8:i32 = G_ASHR %7, i32 27
; expect:   %10:i32 = G_ASHR %8, i32 1
; expect:   G_RET %10 in $rax
