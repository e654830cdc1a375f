; error: 3:3: 4096
define void @f(ptr %p) {
  %v = load i5000, ptr %p
  store i5000 %v, ptr %p
  ret void
}
