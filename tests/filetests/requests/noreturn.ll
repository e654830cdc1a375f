; flags: -O2
; honours: noreturn
; lacks: $7
declare void @leave()

define i32 @never_comes_back() {
  %slot = alloca i32
  call void @leave() noreturn nounwind
  store i32 7, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}
