; error: 3:11: i64
define i32 @f(i64 %x) {
  ret i32 %x
}
