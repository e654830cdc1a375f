; targets: armv7
; honours: reserve-r9 hwdiv-arm read-tp-tpidruro
; lacks: r9
; has: sdiv
; has: mrc
; lacks: bl __aeabi
define void @pressure(ptr %p) "target-features"="+reserve-r9" {
  %all = load volatile [14 x i32], ptr %p
  store volatile [14 x i32] %all, ptr %p
  ret void
}

define i32 @divides(i32 %a, i32 %b) "target-features"="+hwdiv-arm" {
  %r = sdiv i32 %a, %b
  ret i32 %r
}

define ptr @thread() "target-features"="+read-tp-tpidruro" {
  %r = call ptr @llvm.thread.pointer.p0()
  ret ptr %r
}
