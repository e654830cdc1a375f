; error: 4:3: %r
define i32 @f(i32 %x) {
  %r = add i32 %x, 1
  %r = add i32 %x, 2
  ret i32 %r
}
