; Six values are alive at once, but Options allows
; only four registers. A call then overwrites those.

declare void @tick()

define i32 @mix(ptr %p, i32 %x) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load volatile i32, ptr %p
  %d = load volatile i32, ptr %p
  %e = load volatile i32, ptr %p
  %ab = mul i32 %a, %b
  %cd = xor i32 %c, %d
  %ex = sub i32 %e, %x
  %left = add i32 %ab, %cd
  call void @tick()
  %all = add i32 %left, %ex
  ret i32 %all
}
