; error: 3:3: `llvm.setjmp`
define i32 @f(ptr %buffer) {
  %r = call i32 @llvm.setjmp(ptr %buffer)
  ret i32 %r
}
