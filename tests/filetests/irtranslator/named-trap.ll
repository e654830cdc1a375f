; stop-after: irtranslator
; fires: trap.named
define void @f() {
  call void @llvm.trap() "trap-func-name"="on_trap"
  unreachable
}
; expect: ; @f after irtranslator
; expect: bb.0:
; expect:   G_ARGUMENTS
; expect:   G_CALL @on_trap
; expect:   G_UNREACHABLE
