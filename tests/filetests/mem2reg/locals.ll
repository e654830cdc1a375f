; fires: mem2reg.promote mem2reg.split cfg.constant-branch cfg.dead-block
; run: @sum_to(10) == 55
; run: @fields(7, 2) == 5
; run: @constant_branch(3) == 4

define i32 @sum_to(i32 %n) {
entry:
  %sum = alloca i32
  %left = alloca i32
  store i32 0, ptr %sum
  store i32 %n, ptr %left
  br label %loop
loop:
  %i = load i32, ptr %left
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %next = sub i32 %i, 1
  store i32 %next, ptr %left
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %sum
  ret i32 %r
}

define i32 @fields(i32 %a, i32 %b) {
  %pair = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 %a, ptr %pair
  store i32 %b, ptr %second
  %x = load i32, ptr %pair
  %y = load i32, ptr %second
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @constant_branch(i32 %a) {
entry:
  %flag = alloca i1
  store i1 true, ptr %flag
  %c = load i1, ptr %flag
  br i1 %c, label %done, label %never
never:
  br label %done
done:
  %step = phi i32 [ 1, %entry ], [ 2, %never ]
  %r = add i32 %a, %step
  ret i32 %r
}
