; A stand-alone module catches with `try`. tests/package/unwinding.test.js runs such code.
; targets: wasm32
; fires: setjmp.mark setjmp.watch eh.guard eh.select
; has: catch 0
; has: (tag (type
; lacks: "env" "setjmp"
declare i32 @setjmp(ptr) returns_twice
declare i32 @work(i32)
declare i32 @personality(...)

define i32 @attempt(ptr %buffer, i32 %x) personality ptr @personality {
  %before = call i32 @work(i32 %x)
  %code = call i32 @setjmp(ptr %buffer)
  %is_first = icmp eq i32 %code, 0
  br i1 %is_first, label %first, label %again
first:
  %a = call i32 @work(i32 1)
  %b = invoke i32 @work(i32 %a) to label %done unwind label %cleanup
done:
  ret i32 %b
cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
again:
  ret i32 %before
}
