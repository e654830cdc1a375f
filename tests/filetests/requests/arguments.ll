; What attributes say of how an argument is passed.
; honours: signext zeroext byval sret nest align
; has: movsbl
; has: movzwl
; has: %r10
declare void @narrow(i8, i16)
declare void @object(i64, i64, i64, i64, i64, i64, i64, ptr)
declare void @chained(ptr)

define void @extends(i8 %a, i16 %b) {
  call void @narrow(i8 signext %a, i16 zeroext %b)
  ret void
}

define void @copies(ptr %p) {
  call void @object(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, ptr byval(i64) align 16 %p)
  ret void
}

define void @returns_its_address(ptr sret(i64) %result) {
  ret void
}

define void @chains(ptr %p) {
  call void @chained(ptr nest %p)
  ret void
}
