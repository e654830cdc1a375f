; targets: wasm32
; error: 4:3: inline assembly that has instructions
define void @f() {
  call void asm sideeffect "nop", ""()
  ret void
}
