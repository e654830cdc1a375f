; passes: tailcallelim,tail-calls
; fires: tail.loop tail.mark
; run: @f(12, 18) == 6
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %end, label %more
more:
  %rest = urem i32 %a, %b
  %r = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %r
end:
  ret i32 %a
}

define i32 @f(i32 %a, i32 %b) {
  %r = call i32 @gcd(i32 %a, i32 %b)
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @gcd(i32 %a, i32 %b) {
; expect: entry:
; expect:   br label %entry.again
; expect: entry.again:
; expect:   %a.1 = phi i32 [ %a, %entry ], [ %b.1, %more ]
; expect:   %b.1 = phi i32 [ %b, %entry ], [ %rest, %more ]
; expect:   %done = icmp eq i32 %b.1, 0
; expect:   br i1 %done, label %end, label %more
; expect: more:
; expect:   %rest = urem i32 %a.1, %b.1
; expect:   br label %entry.again
; expect: end:
; expect:   ret i32 %a.1
; expect: }
; expect: define i32 @f(i32 %a, i32 %b) {
; expect:   %r = tail call i32 @gcd(i32 %a, i32 %b)
; expect:   ret i32 %r
; expect: }
