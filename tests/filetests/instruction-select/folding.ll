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
; expect:   %table:gpr(i64) in $rdi, %i:gpr(i64) in $rsi, %x:gpr(i32) in $rdx = G_ARGUMENTS
; expect:   %sum:gpr(i32) = add.i32 %x, [%table + %i*8 + 4]
; expect:   cmp.i32 %sum, 100
; expect:   jb bb.1, bb.2
; expect: bb.1:
; expect:   ret %sum in $rax
; expect: bb.2:
; expect:   %const.0:gpr(i32) = zero.i32
; expect:   ret %const.0 in $rax
