; targets: wasm32
; flags: -mattr=+tail-call
; run: @count(10000000, 0) == 10000000
define i32 @count(i32 %left, i32 %total) {
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %left, 1
  %more = add i32 %total, 1
  %result = musttail call i32 @count(i32 %less, i32 %more)
  ret i32 %result
end:
  ret i32 %total
}
