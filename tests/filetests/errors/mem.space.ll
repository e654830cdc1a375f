; error: 2:12: the type `ptr addrspace(256)` in `@f` is not supported on x86_64
define i32 @f(ptr addrspace(256) %p) {
  %r = load i32, ptr addrspace(256) %p
  ret i32 %r
}
