; targets: x86_64
; fires: call.memcmp
; run: @sign(0x0201, 0x0102) == -1
; run: @sign(0x0300000000, 0x0200000000) == 1
; run: @sign(0x7000000000000005, 5) == 0
declare i32 @memcmp(ptr, ptr, i64)

define i32 @sign(i64 %a, i64 %b) {
  %first = alloca i64
  %second = alloca i64
  store i64 %a, ptr %first
  store i64 %b, ptr %second
  %order = call i32 @memcmp(ptr %first, ptr %second, i64 7)
  %r = call i32 @llvm.scmp.i32.i32(i32 %order, i32 0)
  ret i32 %r
}
