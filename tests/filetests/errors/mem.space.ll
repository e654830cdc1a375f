; error: 2:12: the type `ptr addrspace(3)` in `@f` is not supported on x86_64
define i32 @f(ptr addrspace(3) %p) {
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}
