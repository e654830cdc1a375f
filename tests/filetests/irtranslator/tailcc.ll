; Each loop goes round too often for the stack, unless every tail call is a jump.
; targets: x86_64 aarch64 armv7 riscv64 riscv32
; fires: call.tailcc call.tailcc.return frame.pop
; run: @grows_and_shrinks(1000000) == 55000000
; run: @rotates(1000001) == 21
; run: @shares_a_return(2000001) == 0
; run: @calls_in_a_loop(1000000) == 1000000

@next = global ptr @many

define tailcc i32 @few(i32 %n, i32 %sum) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %more
out:
  ret i32 %sum
more:
  %m = sub i32 %n, 1
  %f = load volatile ptr, ptr @next
  %r = tail call tailcc i32 %f(i32 %m, i32 %sum, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i8 9, i32 37)
  ret i32 %r
}

define tailcc i32 @many(i32 %n, i32 %sum, i64 %a, i64, i64, i64, i64, i64, i64, i64 %h, i8 %i, i32 %j) {
  %ends = add i64 %a, %h
  %narrow = trunc i64 %ends to i32
  %wide = zext i8 %i to i32
  %s = add i32 %narrow, %wide
  %t = add i32 %s, %j
  %u = add i32 %t, %sum
  %r = musttail call tailcc i32 @few(i32 %n, i32 %u)
  ret i32 %r
}

define i32 @grows_and_shrinks(i32 %n) {
  %r = call tailcc i32 @few(i32 %n, i32 0)
  ret i32 %r
}

define tailcc i64 @swap(i32 %n, i64, i64, i64, i64, i64, i64, i64, i64 %x, i64 %y) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %more
out:
  %tens = mul i64 %x, 10
  %both = add i64 %tens, %y
  ret i64 %both
more:
  %m = sub i32 %n, 1
  %r = tail call tailcc i64 @swap(i32 %m, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %y, i64 %x)
  ret i64 %r
}

define i64 @rotates(i32 %n) {
  %r = tail call tailcc i64 @swap(i32 %n, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 1, i64 2)
  ret i64 %r
}

define tailcc i32 @is_even(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %more
more:
  %m = sub i32 %n, 1
  %r = tail call tailcc i32 @is_odd(i32 %m)
  br label %out
out:
  %answer = phi i32 [ 1, %entry ], [ %r, %more ]
  ret i32 %answer
}

; No way into its last block is left.
define tailcc i32 @is_odd(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %last, label %more
last:
  %none = tail call tailcc i32 @few(i32 0, i32 0)
  br label %out
more:
  %m = sub i32 %n, 1
  %r = tail call tailcc i32 @is_even(i32 %m)
  br label %out
out:
  %answer = phi i32 [ %none, %last ], [ %r, %more ]
  ret i32 %answer
}

define i32 @shares_a_return(i32 %n) {
  %r = call tailcc i32 @is_even(i32 %n)
  ret i32 %r
}

define i32 @calls_in_a_loop(i32 %n) {
entry:
  br label %again
again:
  %count = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = call tailcc i32 @many(i32 0, i32 %count, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i8 0, i32 1)
  %done = icmp eq i32 %next, %n
  br i1 %done, label %out, label %again
out:
  ret i32 %next
}
