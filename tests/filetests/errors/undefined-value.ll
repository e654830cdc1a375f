; error: 3:11: %y
define i32 @f() {
  ret i32 %y
}
