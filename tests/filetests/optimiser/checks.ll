; passes: constraint-elimination
; fires: check.implied check.equal check.no-overflow check.natural check.address
; run: @f(7) == 2
; run: @f(3) == 9
; run: @f(-1) == 0
define void @walks(ptr nonnull align 4 %start, ptr %results) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %address = ptrtoint ptr %p to i32
  %low = and i32 %address, 3
  %aligned = icmp eq i32 %low, 0
  store volatile i1 %aligned, ptr %results
  %lower = and i32 %address, 7
  %unknown = icmp eq i32 %lower, 0
  store volatile i1 %unknown, ptr %results
  %null = icmp eq ptr %p, null
  store volatile i1 %null, ptr %results
  %next = getelementptr inbounds i64, ptr %p, i32 1
  br label %loop
}

define i32 @f(i32 %i) {
entry:
  %inside = icmp ult i32 %i, 10
  br i1 %inside, label %checked, label %fails
checked:
  %again = icmp slt i32 %i, 100
  br i1 %again, label %adds, label %fails
adds:
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 1)
  %sum = extractvalue { i32, i1 } %pair, 0
  %rest = srem i32 %i, 5
  %is.three = icmp eq i32 %i, 3
  br i1 %is.three, label %three, label %other
three:
  %nine = mul i32 %i, %i
  ret i32 %nine
other:
  ret i32 %rest
fails:
  ret i32 0
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define void @walks(ptr nonnull align 4 %start, ptr %results) {
; expect: entry:
; expect:   br label %loop
; expect: loop:
; expect:   %p = phi ptr [ %start, %entry ], [ %next, %loop ]
; expect:   %address = ptrtoint ptr %p to i32
; expect:   %low = and i32 %address, 3
; expect:   store volatile i1 true, ptr %results
; expect:   %lower = and i32 %address, 7
; expect:   %unknown = icmp eq i32 %lower, 0
; expect:   store volatile i1 %unknown, ptr %results
; expect:   store volatile i1 false, ptr %results
; expect:   %next = getelementptr inbounds i64, ptr %p, i32 1
; expect:   br label %loop
; expect: }
; expect: define i32 @f(i32 %i) {
; expect: entry:
; expect:   %inside = icmp ult i32 %i, 10
; expect:   br i1 %inside, label %checked, label %fails
; expect: checked:
; expect:   br i1 true, label %adds, label %fails
; expect: adds:
; expect:   %0 = add nsw i32 %i, 1
; expect:   %1 = insertvalue { i32, i1 } { i32 poison, i1 false }, i32 %0, 0
; expect:   %sum = extractvalue { i32, i1 } %1, 0
; expect:   %rest = urem i32 %i, 5
; expect:   %is.three = icmp eq i32 %i, 3
; expect:   br i1 %is.three, label %three, label %other
; expect: three:
; expect:   %nine = mul i32 3, 3
; expect:   ret i32 %nine
; expect: other:
; expect:   ret i32 %rest
; expect: fails:
; expect:   ret i32 0
; expect: }
; expect: declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
