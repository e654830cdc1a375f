; targets: wasm32
; flags: -O0
; fires: wasm.frame call.memory
; run: @keeps_original(5) == 5
define void @overwrite(ptr byval(i32) %copy) {
  store i32 9, ptr %copy
  ret void
}

define i32 @keeps_original(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @overwrite(ptr byval(i32) %slot)
  %kept = load i32, ptr %slot
  ret i32 %kept
}
