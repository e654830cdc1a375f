; passes: inline,gvn,simplifycfg
; fires: gvn.no-unwind cfg.no-cleanup cfg.no-return cfg.dead-block
declare void @throws()
declare void @quiet() nounwind
declare void @exit(i32) noreturn
declare i32 @personality(...)

define internal void @cleans.up() personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %inner = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %inner
done:
  call void @throws()
  ret void
}

define i32 @catches() personality ptr @personality {
entry:
  invoke void @quiet() to label %next unwind label %pad
next:
  invoke void @cleans.up() to label %done unwind label %pad
pad:
  %where = phi i32 [ 1, %entry ], [ 2, %next ]
  %outer = landingpad { ptr, i32 } catch ptr null
  ret i32 %where
done:
  ret i32 0
}

define void @passes.on() personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
done:
  call void @exit(i32 1)
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare void @throws()
; expect: declare void @quiet() nounwind
; expect: declare void @exit(i32) noreturn
; expect: declare i32 @personality(...)
; expect: define i32 @catches() personality ptr @personality {
; expect: entry:
; expect:   call void @quiet()
; expect:   invoke void @throws() to label %done.1 unwind label %pad.1
; expect: done.1:
; expect:   invoke void @throws() to label %done.1.next unwind label %pad
; expect: done.1.next:
; expect:   ret i32 0
; expect: pad:
; expect:   %where = phi i32 [ 2, %done.1 ]
; expect:   %outer = landingpad { ptr, i32 } catch ptr null
; expect:   br label %pad.handler
; expect: pad.handler:
; expect:   %where.1 = phi i32 [ 2, %pad.1 ], [ %where, %pad ]
; expect:   ret i32 %where.1
; expect: pad.1:
; expect:   %inner = landingpad { ptr, i32 } cleanup catch ptr null
; expect:   call void @quiet()
; expect:   br label %pad.handler
; expect: }
; expect: define void @passes.on() personality ptr @personality {
; expect: entry:
; expect:   call void @throws()
; expect:   call void @exit(i32 1)
; expect:   unreachable
; expect: }
