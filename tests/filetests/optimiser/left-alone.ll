; What looks redundant here is not.
; passes: default<O2>
declare i32 @setjmp(ptr) returns_twice
declare void @jumps(ptr)

define i32 @volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}

define i32 @acquires(ptr %data, ptr %flag) {
  %before = load i32, ptr %data
  %ready = load atomic i32, ptr %flag acquire, align 4
  %after = load i32, ptr %data
  %r = sub i32 %after, %before
  ret i32 %r
}

define internal void @endless(i32 %x) noinline {
entry:
  br label %loop
loop:
  %odd = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %odd, 2
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}

define void @waits(i32 %x) {
  call void @endless(i32 %x)
  ret void
}

define weak i32 @interposable() {
  ret i32 1
}

define i32 @asks.twice() {
  %a = call i32 @interposable()
  %b = call i32 @interposable()
  %r = sub i32 %a, %b
  ret i32 %r
}

define internal i32 @returns.twice(ptr %buffer) {
  %r = call i32 @setjmp(ptr %buffer)
  call void @jumps(ptr %buffer)
  ret i32 %r
}

define i32 @keeps.the.frame(ptr %buffer) {
  %r = call i32 @returns.twice(ptr %buffer)
  ret i32 %r
}

define double @strict() strictfp {
  %r = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

define i32 @may.divide.by.zero(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %divides, label %join
divides:
  %q = udiv i32 %a, %b
  br label %join
join:
  %r = phi i32 [ %q, %divides ], [ 0, %entry ]
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare i32 @setjmp(ptr) returns_twice
; expect: declare void @jumps(ptr)
; expect: define i32 @volatile(ptr %p) {
; expect:   store volatile i32 1, ptr %p
; expect:   store volatile i32 2, ptr %p
; expect:   %r = load volatile i32, ptr %p
; expect:   ret i32 %r
; expect: }
; expect: define i32 @acquires(ptr %data, ptr %flag) {
; expect:   %before = load i32, ptr %data
; expect:   %ready = load atomic i32, ptr %flag acquire, align 4
; expect:   %after = load i32, ptr %data
; expect:   %r = sub i32 %after, %before
; expect:   ret i32 %r
; expect: }
; expect: define internal void @endless(i32 %x) noinline {
; expect: entry:
; expect:   br label %loop
; expect: loop:
; expect:   %odd = phi i32 [ %x, %entry ], [ %next, %loop ]
; expect:   %next = add i32 %odd, 2
; expect:   %again = icmp ne i32 %next, 0
; expect:   br i1 %again, label %loop, label %end
; expect: end:
; expect:   ret void
; expect: }
; expect: define void @waits(i32 %x) {
; expect:   tail call void @endless(i32 %x)
; expect:   ret void
; expect: }
; expect: define weak i32 @interposable() {
; expect:   ret i32 1
; expect: }
; expect: define i32 @asks.twice() {
; expect:   %a = call i32 @interposable()
; expect:   %b = call i32 @interposable()
; expect:   %r = sub i32 %a, %b
; expect:   ret i32 %r
; expect: }
; expect: define internal i32 @returns.twice(ptr %buffer) {
; expect:   %r = call i32 @setjmp(ptr %buffer)
; expect:   call void @jumps(ptr %buffer)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @keeps.the.frame(ptr %buffer) {
; expect:   %r = tail call i32 @returns.twice(ptr %buffer)
; expect:   ret i32 %r
; expect: }
; expect: define double @strict() strictfp {
; expect:   %r = call double @llvm.experimental.constrained.fdiv.f64(double 1.000000e+00, double 3.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
; expect:   ret double %r
; expect: }
; expect: define i32 @may.divide.by.zero(i1 %c, i32 %a, i32 %b) {
; expect: entry:
; expect:   br i1 %c, label %divides, label %join
; expect: divides:
; expect:   %q = udiv i32 %a, %b
; expect:   br label %join
; expect: join:
; expect:   %r = phi i32 [ %q, %divides ], [ 0, %entry ]
; expect:   ret i32 %r
; expect: }
; expect: declare double @llvm.experimental.constrained.fdiv.f64(double, double, metadata, metadata)
