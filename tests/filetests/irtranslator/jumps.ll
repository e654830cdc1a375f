; targets: x86_64
; flags: -O0
; fires: eh.sjlj eh.return tramp.init tramp.adjust
; run: @comes_back(20) == 21
; run: @chain_in_trampoline(1234) == 1234
define internal void @leave(ptr %buffer) {
  call void @llvm.eh.sjlj.longjmp(ptr %buffer)
  unreachable
}

define i32 @comes_back(i32 %x) {
  %buffer = alloca [5 x ptr]
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %frame, ptr %buffer
  %stack = call ptr @llvm.stacksave.p0()
  %third = getelementptr ptr, ptr %buffer, i32 2
  store ptr %stack, ptr %third
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  %is_first = icmp eq i32 %again, 0
  br i1 %is_first, label %first, label %second
first:
  call void @leave(ptr %buffer)
  unreachable
second:
  %r = add i32 %x, %again
  ret i32 %r
}

define void @to_handler(i64 %offset, ptr %handler) {
  call void @llvm.eh.return.i64(i64 %offset, ptr %handler)
  unreachable
}

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)

define internal i64 @nested(ptr nest %chain) {
  %r = ptrtoint ptr %chain to i64
  ret i64 %r
}

define i64 @chain_in_trampoline(i64 %number) {
  %page = call ptr @mmap(ptr null, i64 4096, i32 7, i32 34, i32 -1, i64 0)
  %chain = inttoptr i64 %number to ptr
  call void @llvm.init.trampoline(ptr %page, ptr @nested, ptr %chain)
  %callable = call ptr @llvm.adjust.trampoline(ptr %page)
  %r = call i64 %callable()
  ret i64 %r
}
