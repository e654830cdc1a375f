; error: 2:28: the calling convention `ghccc`
define internal ghccc void @f() {
  ret void
}
