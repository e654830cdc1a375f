; error: 3:10: ends too soon
define i32 @f(i32 %x) {
  ret i32
}
