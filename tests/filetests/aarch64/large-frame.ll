; targets: aarch64
; fires: a64.offset
; run: @ends(7) == 14
define i32 @ends(i32 %x) "probe-stack"="inline-asm" {
  %array = alloca [100000 x i32]
  %last = getelementptr i32, ptr %array, i64 99999
  store volatile i32 %x, ptr %array
  store volatile i32 %x, ptr %last
  %a = load volatile i32, ptr %array
  %b = load volatile i32, ptr %last
  %r = add i32 %a, %b
  ret i32 %r
}
; expect:
