; The canary sits between the buffer and the return
; address, so an overflow must pass through it.

declare void @read(ptr, ptr)

define i32 @greet(i32 %extra) sspstrong {
  %name = alloca [40 x i8]
  %length = alloca i32
  call void @read(ptr %name, ptr %length)
  %n = load i32, ptr %length
  %total = add i32 %n, %extra
  ret i32 %total
}
