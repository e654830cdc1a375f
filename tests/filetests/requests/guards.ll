; targets: x86_64
; honours: ssp sspstrong sspreq stack-protector-buffer-size linux
; has: %fs:40
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)

define void @bytes() ssp "stack-protector-buffer-size"="4" {
  %buffer = alloca [4 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @escapes() sspstrong {
  %word = alloca i32
  call void @use(ptr %word)
  ret void
}

define void @always() sspreq {
  ret void
}
