; targets: x86_64
; honours: stack-protector-guard-reg stack-protector-guard-offset
; has: %gs:64
; lacks: %fs:
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"stack-protector-guard-reg", !"gs"}
!1 = !{i32 1, !"stack-protector-guard-offset", i32 64}
