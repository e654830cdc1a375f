; targets: aarch64
; honours: stack-protector-guard-reg stack-protector-guard-offset
; has: , sp_el0
; has: #1144]
; lacks: __stack_chk_guard
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"stack-protector-guard", !"sysreg"}
!1 = !{i32 1, !"stack-protector-guard-reg", !"sp_el0"}
!2 = !{i32 1, !"stack-protector-guard-offset", i32 1144}
