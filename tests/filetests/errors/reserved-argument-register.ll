; targets: aarch64
; error: 3:13: reserving `x1`
define void @f(ptr %callee) "target-features"="+reserve-x1" {
  call void %callee(i64 1, i64 2)
  ret void
}
