; targets: armv7
; fires: layout.common-end arm.return-if
; has: bxeq
; run: @gcd(84, 18) == 6
; run: @gcd(5, 0) == 5
define i32 @gcd(i32 %first, i32 %second) {
entry:
  %is.zero = icmp eq i32 %second, 0
  br i1 %is.zero, label %done, label %loop
loop:
  %a = phi i32 [ %first, %entry ], [ %b, %loop ]
  %b = phi i32 [ %second, %entry ], [ %rest, %loop ]
  %rest = srem i32 %a, %b
  %ends = icmp eq i32 %rest, 0
  br i1 %ends, label %done, label %loop
done:
  %r = phi i32 [ %first, %entry ], [ %b, %loop ]
  ret i32 %r
}
