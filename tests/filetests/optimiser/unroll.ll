; passes: loop-unroll,instcombine
; fires: loop.unroll loop.empty
; run: @cube(5) == 125
define i32 @cube(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %power = phi i32 [ 1, %entry ], [ %product, %loop ]
  %product = mul i32 %power, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret i32 %product
}

define void @idle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @cube(i32 %x) {
; expect: entry:
; expect:   br label %loop.unrolled
; expect: loop.unrolled:
; expect:   %product.2 = mul i32 %x, %x
; expect:   %product.3 = mul i32 %product.2, %x
; expect:   br label %end
; expect: end:
; expect:   ret i32 %product.3
; expect: }
; expect: define void @idle(i32 %n) {
; expect: entry:
; expect:   br label %loop
; expect: loop:
; expect:   br label %end
; expect: end:
; expect:   ret void
; expect: }
