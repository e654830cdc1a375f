; honours: probe-stack stack-probe-size
; has: subq $1024, %rsp
; run: @large(7) == 14
define i32 @large(i32 %x) "probe-stack"="inline-asm" "stack-probe-size"="1024" {
  %room = alloca [5000 x i32]
  %last = getelementptr i32, ptr %room, i32 4999
  store volatile i32 %x, ptr %room
  store volatile i32 %x, ptr %last
  %a = load volatile i32, ptr %room
  %b = load volatile i32, ptr %last
  %sum = add i32 %a, %b
  ret i32 %sum
}
