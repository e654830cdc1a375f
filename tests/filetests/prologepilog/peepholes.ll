; targets: aarch64 armv7
; fires: peephole.pair peephole.post-index peephole.same-flags
; run: @stepped() == 127
; run: @overlapping(0) == 70
; run: @overlapping(1) == 163
; run: @ordered(2, 3, 5, 7) == 10
; run: @ordered(3, 2, 5, 7) == 35

@cells = global [8 x i32] [i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 64, i32 0]

define i32 @sum_to_zero(ptr %start) noinline {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %cell = load i32, ptr %p
  %more = add i32 %sum, %cell
  %next = getelementptr i32, ptr %p, i32 1
  %again = icmp ne i32 %cell, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

define i32 @stepped() {
  %r = call i32 @sum_to_zero(ptr @cells)
  ret i32 %r
}

; The store between the loads may write the second cell, so they are no pair.
define i32 @around_store(ptr %p, ptr %other) noinline {
  %q = getelementptr i32, ptr %p, i32 1
  %a = load i32, ptr %p
  store i32 100, ptr %other
  %b = load i32, ptr %q
  %r = sub i32 %b, %a
  ret i32 %r
}

define i32 @around_arithmetic(ptr %p, i32 %x) noinline {
  %q = getelementptr i32, ptr %p, i32 1
  %a = load i32, ptr %p
  %y = udiv i32 %x, 8
  %b = load i32, ptr %q
  %ab = shl i32 %b, %a
  %r = add i32 %ab, %y
  ret i32 %r
}

define i32 @overlapping(i32 %which) {
  %two = alloca [2 x i32]
  store i64 u0x700000003, ptr %two, align 4
  %other = getelementptr i32, ptr %two, i32 %which
  %first = call i32 @around_arithmetic(ptr %two, i32 80)
  %second = call i32 @around_store(ptr %two, ptr %other)
  %r = add i32 %first, %second
  ret i32 %r
}

define i32 @ordered(i32 %a, i32 %b, i32 %x, i32 %y) {
  %less = icmp slt i32 %a, %b
  %first = select i1 %less, i32 %x, i32 %y
  %second = select i1 %less, i32 %a, i32 %x
  %r = mul i32 %first, %second
  ret i32 %r
}
