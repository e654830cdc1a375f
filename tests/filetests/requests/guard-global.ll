; targets: x86_64
; honours: stack-protector-guard
; has: __stack_chk_guard
; lacks: %fs:
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"stack-protector-guard", !"global"}
