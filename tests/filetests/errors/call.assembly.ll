; error: 3:3: inline assembly that is not empty
define void @f() {
  call void asm sideeffect "nop", ""()
  ret void
}
