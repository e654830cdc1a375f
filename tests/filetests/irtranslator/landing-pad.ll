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
; expect:
