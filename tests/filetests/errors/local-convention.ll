; error: 2:30: the calling convention `win64cc`
define internal win64cc void @f() {
  ret void
}
