; passes: verify
; error: 4:3: `llvm.lifetime.start` takes an `alloca`
define void @f(ptr %p) {
  call void @llvm.lifetime.start.p0(ptr %p)
  ret void
}
