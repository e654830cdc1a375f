; error: 3:3: `llvm.eh.sjlj.callsite`
define void @f() {
  call void @llvm.eh.sjlj.callsite(i32 1)
  ret void
}
