; fires: layout.tail layout.early-exit frame.shared-return
; run: @gcd(84, 18) == 6
; run: @gcd(5, 0) == 5
; run: @fibonacci(1) == 1
; run: @fibonacci(10) == 55
; run: @sign(-4) == -1
; run: @sign(0) == 0
; run: @sign(9) == 27
; targets: aarch64 x86_64 armv7 wasm32 riscv64 riscv32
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

define i32 @fibonacci(i32 %n) {
entry:
  %is.small = icmp slt i32 %n, 2
  br i1 %is.small, label %done, label %both
both:
  %n.1 = add i32 %n, -1
  %a = call i32 @fibonacci(i32 %n.1)
  %n.2 = add i32 %n, -2
  %b = call i32 @fibonacci(i32 %n.2)
  %sum = add i32 %a, %b
  br label %done
done:
  %r = phi i32 [ %n, %entry ], [ %sum, %both ]
  ret i32 %r
}

define i32 @sign(i32 %x) {
entry:
  %is.negative = icmp slt i32 %x, 0
  br i1 %is.negative, label %negative, label %other
negative:
  br label %done
other:
  %triple = mul i32 %x, 3
  br label %done
done:
  %r = phi i32 [ -1, %negative ], [ %triple, %other ]
  ret i32 %r
}
