; targets: armv7
; honours: stack-protector-guard stack-protector-guard-offset
; has: __aeabi_read_tp
; has: #16]
; lacks: __stack_chk_guard
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"stack-protector-guard", !"tls"}
!1 = !{i32 1, !"stack-protector-guard-offset", i32 16}
