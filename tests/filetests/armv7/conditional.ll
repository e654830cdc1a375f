; targets: armv7
; fires: arm.predicate arm.set-flags
; run: @diamond(3, 5) == 15
; run: @diamond(5, 3) == 250
; run: @chain(0, 40) == 40
; run: @chain(-35, 40) == 40
; run: @chain(2, 8) == 8
; run: @chain(2, 40) == 20
; run: @power_of_three(4) == 81
; run: @is_positive_before(-2147483648) == 2147483647
; run: @is_positive_before(1) == -7

@cell = global i32 0

define i32 @diamond(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %else
then:
  %x = mul i32 %a, %b
  br label %done
else:
  %y = xor i32 %a, 255
  br label %done
done:
  %r = phi i32 [ %x, %then ], [ %y, %else ]
  store i32 %r, ptr @cell
  ret i32 %r
}

; The second comparison changes the flags that the first branch tested.
define i32 @chain(i32 %a, i32 %b) {
entry:
  %none = icmp eq i32 %a, 0
  br i1 %none, label %done, label %second
second:
  %sum = add i32 %a, %b
  %five = icmp eq i32 %sum, 5
  br i1 %five, label %done, label %third
third:
  %small = icmp ult i32 %b, 9
  br i1 %small, label %done, label %work
work:
  %quotient = udiv i32 %b, %a
  br label %done
done:
  %r = phi i32 [ %b, %entry ], [ %b, %second ], [ %b, %third ], [ %quotient, %work ]
  ret i32 %r
}

define i32 @power_of_three(i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %product = phi i32 [ 1, %entry ], [ %more, %loop ]
  %more = mul i32 %product, 3
  %fewer = sub i32 %left, 1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; `subs` would overflow here, and so answer otherwise than the comparison.
define i32 @is_positive_before(i32 %x) {
  %before = sub i32 %x, 1
  %positive = icmp sgt i32 %before, 0
  %r = select i1 %positive, i32 %before, i32 -7
  ret i32 %r
}
