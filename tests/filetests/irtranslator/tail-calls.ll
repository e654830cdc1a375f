; targets: x86_64
; fires: call.musttail call.sibling
; A million calls deep would overflow the stack unless each were a jump.
; run: @count_down(1000000) == 45
; run: @sibling(20) == 41
define i32 @count_down(i32 %n) {
  %r = call i32 @spin(i32 %n, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9)
  ret i32 %r
}

define internal i32 @spin(i32 %n, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %sum, label %again
again:
  %m = sub i32 %n, 1
  %r = musttail call i32 @spin(i32 %m, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %a)
  ret i32 %r
sum:
  %v0 = insertelement <8 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %d, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %e, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %f, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %g, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %h, i32 7
  %eight = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %v7)
  %all = add i32 %eight, %i
  ret i32 %all
}

define internal i32 @plus_one(i32 %x) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @sibling(i32 %x) {
  %twice = shl i32 %x, 1
  %r = tail call i32 @plus_one(i32 %twice)
  ret i32 %r
}
