; error: 3:19: ends too soon
define i32 @f(i32 %x) {
  %r = add i32 %x, ; and what?

  %s = mul i32 %r, 2
  ret i32 %s
}
