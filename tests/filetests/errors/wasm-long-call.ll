; targets: wasm32
; error: 4:3: limited to 1000 parameters
define void @f(ptr %callee) {
  call void %callee([1001 x i32] zeroinitializer)
  ret void
}
