; Before LLVM 19, the module's flags spoke for its functions.
; targets: aarch64
; honours: branch-target-enforcement sign-return-address sign-return-address-all guarded-control-stack
; has: bti c
; has: paciasp
; has: .ascii "\004\000\000\000\020\000\000\000\005\000\000\000GNU\000\000\000\000\300\004\000\000\000\007\000\000\000\000\000\000\000"
; run: @is_plain() == 1
define void @leaf() {
  ret void
}

; A signature would show in the top bits.
define i32 @is_plain() {
  %address = call ptr @llvm.returnaddress(i32 0)
  %bits = ptrtoint ptr %address to i64
  %plain = icmp ult i64 %bits, u0x1000000000000
  %r = zext i1 %plain to i32
  ret i32 %r
}
!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
!1 = !{i32 8, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-all", i32 1}
!3 = !{i32 8, !"guarded-control-stack", i32 1}
