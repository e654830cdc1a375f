; stop-after: instruction-select
; fires: select.pattern
define i32 @find(ptr %table, i64 %i, i32 %x) {
  %p = getelementptr { i32, i32 }, ptr %table, i64 %i, i32 1
  %v = load i32, ptr %p
  %sum = add i32 %x, %v
  %unused = mul i32 %sum, %sum
  %small = icmp ult i32 %sum, 100
  br i1 %small, label %yes, label %no
yes:
  ret i32 %sum
no:
  ret i32 0
}
; expect: ; @find after instruction-select
; expect: bb.0:
; expect:   %0:gpr(i64) in $rdi, %1:gpr(i64) in $rsi, %2:gpr(i32) in $rdx = G_ARGUMENTS
; expect:   %10:gpr(i32) = add.i32 %2, [%0 + %1*8 + 4]
; expect:   cmp.i32 %10, 100
; expect:   j b, bb.1, bb.2
; expect: bb.1:
; expect:   ret %10 in $rax
; expect: bb.2:
; expect:   %17:gpr(i32) = zero.i32
; expect:   ret %17 in $rax
