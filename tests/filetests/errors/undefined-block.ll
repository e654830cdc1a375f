; error: 3:12: nowhere
define void @f() {
  br label %nowhere
}
