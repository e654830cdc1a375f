; error: 3:8: plus
define i32 @f(i32 %x) {
  %r = plus i32 %x, 1
  ret i32 %r
}
