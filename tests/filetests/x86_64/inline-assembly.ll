; targets: x86_64
; fires: call.assembly emit.assemble
; run: @below(1, 2) == 1
; run: @below(2, 1) == 0
; run: @intel(5, 3) == 23
; run: @early(5, 3) == 8
define i32 @below(i32 %a, i32 %b) {
  %flag = call i8 asm "cmpl $2, $1", "={@ccb},r,r"(i32 %a, i32 %b)
  %r = zext i8 %flag to i32
  ret i32 %r
}

define i64 @intel(i64 %a, i64 %b) {
  %r = call i64 asm inteldialect "lea $0, [$2 + 4 * $1]", "=r,r,r"(i64 %a, i64 %b)
  ret i64 %r
}

define i32 @early(i32 %a, i32 %b) {
  %r = call i32 asm "xorl $0, $0; addl $1, $0; addl $2, $0", "=&r,r,r,~{flags}"(i32 %a, i32 %b)
  ret i32 %r
}
