; stop-after: irtranslator
; fires: eh.invoke eh.typeid
declare void @risky()
declare i32 @personality(...)
@some_type = external constant ptr

define i1 @catches_some_type() personality ptr @personality {
  invoke void @risky() to label %fine unwind label %pad
fine:
  ret i1 false
pad:
  %caught = landingpad { ptr, i32 } catch ptr @some_type
  %selector = extractvalue { ptr, i32 } %caught, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @some_type)
  %r = icmp eq i32 %selector, %wanted
  ret i1 %r
}
; expect: ; @catches_some_type after irtranslator
; expect: bb.0:
; expect:   G_ARGUMENTS
; expect:   %tmp.2:i64 in $rdx, %tmp.1:i64 in $rax = G_CALL @risky, %table.0, bb.4, bb.3
; expect: bb.3:
; expect:   G_BR bb.1
; expect: bb.4:
; expect:   %tmp.3:i32 = G_TRUNC %tmp.2
; expect:   G_BR bb.2(%tmp.1, %tmp.3)
; expect: bb.1:
; expect:   G_RET i32 0 in $rax
; expect: bb.2:
; expect:   %caught.field0:i64 = G_PHI
; expect:   %caught.field1:i32 = G_PHI
; expect:   %r:i1 = G_ICMP %caught.field1, i32 1, eq
; expect:   %tmp.4:i32 = G_ANYEXT %r
; expect:   G_RET %tmp.4 in $rax
