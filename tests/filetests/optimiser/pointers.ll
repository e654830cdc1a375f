; targets: aarch64
; fires: loop.pointers
; has: ], #4
; run: @dot(1) == 2
; run: @dot(4) == 110
; run: @backwards(3) == 7532
; run: @find(0x4000000000000001) == 7
@primes = constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@powers = constant [4 x i16] [i16 1, i16 2, i16 5, i16 11]

define i32 @dot(i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %left = getelementptr inbounds i32, ptr @primes, i64 %i
  %right = getelementptr inbounds [4 x i16], ptr @powers, i64 0, i64 %i
  %a = load i32, ptr %left
  %short = load i16, ptr %right
  %b = zext i16 %short to i32
  %product = mul i32 %a, %b
  %sum = add i32 %total, %product
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %count
  br i1 %ends, label %done, label %loop
done:
  ret i32 %sum
}

define i32 @backwards(i64 %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %last, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %place = getelementptr inbounds i32, ptr @primes, i64 %i
  %digit = load i32, ptr %place
  %tens = mul i32 %total, 10
  %sum = add i32 %tens, %digit
  %next = add i64 %i, -1
  %goes.on = icmp ne i64 %next, -1
  br i1 %goes.on, label %loop, label %done
done:
  ret i32 %sum
}

; Four times this limit wraps around to the second element, which the loop must go past.
define i32 @find(i64 %limit) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr inbounds i32, ptr @primes, i64 %i
  %prime = load i32, ptr %place
  %is.found = icmp eq i32 %prime, 7
  br i1 %is.found, label %done, label %latch
latch:
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %limit
  br i1 %ends, label %done, label %loop
done:
  ret i32 %prime
}
