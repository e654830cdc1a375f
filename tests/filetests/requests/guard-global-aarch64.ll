; targets: aarch64
; honours: stack-protector-guard
; has: __stack_chk_guard
; lacks: sp_el0
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"stack-protector-guard", !"global"}
!1 = !{i32 1, !"stack-protector-guard-reg", !"sp_el0"}
