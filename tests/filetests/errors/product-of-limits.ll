; error: 3:3: past the limit of 2097152 machine values
define void @f(ptr %p) {
  %all = load volatile [40000 x i4096], ptr %p
  ret void
}
