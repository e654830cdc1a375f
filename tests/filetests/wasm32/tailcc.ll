; targets: wasm32
; flags: -mattr=+tail-call
; fires: call.tailcc
; run: @start(3000000) == 3000000

define tailcc i32 @count(i32 %n, i32 %sum) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %more
out:
  ret i32 %sum
more:
  %m = sub i32 %n, 1
  %s = add i32 %sum, 1
  %r = tail call tailcc i32 @count(i32 %m, i32 %s)
  ret i32 %r
}

define i32 @start(i32 %n) {
  %r = call tailcc i32 @count(i32 %n, i32 0)
  ret i32 %r
}
