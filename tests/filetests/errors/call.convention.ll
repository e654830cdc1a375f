; error: 2:19: the calling convention `ghccc`
define ghccc void @f() {
  ret void
}
