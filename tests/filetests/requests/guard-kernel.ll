; targets: x86_64
; honours: Code_Model
; has: %gs:40
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Code Model", i32 2}
