; flags: -mtriple=x86_64-pc-windows-msvc
; error: 4:3: looking at a caller's frame
define ptr @f() {
  %r = call ptr @llvm.returnaddress(i32 1)
  ret ptr %r
}
