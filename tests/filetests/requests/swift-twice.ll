; targets: aarch64
; error: 6:3: only one parameter can be `swiftself`
declare void @method(ptr swiftself, ptr)

define void @caller(ptr %a, ptr %b) {
  call void @method(ptr %a, ptr swiftself %b)
  ret void
}
