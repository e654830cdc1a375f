; fires: call.arguments call.aggregate call.memory va.start va.copy va.arg
; run: @caller(7) == 47
define internal [12 x i32] @spread(ptr byval(i32) %own, ...) {
  %list = alloca [32 x i8], align 8
  %copy = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %second = va_arg ptr %copy, i32
  store i32 %first, ptr %own
  %r = insertvalue [12 x i32] zeroinitializer, i32 %second, 11
  ret [12 x i32] %r
}
define i32 @caller(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %all = call [12 x i32] (ptr, ...) @spread(ptr byval(i32) %p, i32 1000, i32 40)
  %last = extractvalue [12 x i32] %all, 11
  %kept = load i32, ptr %p
  %r = add i32 %last, %kept
  ret i32 %r
}
