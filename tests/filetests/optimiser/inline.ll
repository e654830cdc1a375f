; passes: inline
; flags: -explain-declined
; fires: inline.always inline.small inline.last-call inline.declined
; run: @f(-4) == 33
define i32 @insists(i32 %x) alwaysinline {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @size(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %keep
flip:
  %flipped = sub i32 0, %x
  ret i32 %flipped
keep:
  ret i32 %x
}

define internal i32 @once(ptr byval(i32) %own) {
  %x = load i32, ptr %own
  store i32 0, ptr %own
  ret i32 %x
}

define weak i32 @replaceable() {
  ret i32 1
}

define i32 @f(i32 %x) {
  %slot = alloca i32
  %square = call i32 @insists(i32 %x)
  %size = call i32 @size(i32 %square)
  store i32 %size, ptr %slot
  %copy = call i32 @once(ptr byval(i32) %slot)
  %kept = load i32, ptr %slot
  %one = call i32 @replaceable()
  %sum = add i32 %copy, %kept
  %r = add i32 %sum, %one
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @insists(i32 %x) alwaysinline {
; expect:   %r = mul i32 %x, %x
; expect:   ret i32 %r
; expect: }
; expect: define i32 @size(i32 %x) {
; expect: entry:
; expect:   %negative = icmp slt i32 %x, 0
; expect:   br i1 %negative, label %flip, label %keep
; expect: flip:
; expect:   %flipped = sub i32 0, %x
; expect:   ret i32 %flipped
; expect: keep:
; expect:   ret i32 %x
; expect: }
; expect: define weak i32 @replaceable() {
; expect:   ret i32 1
; expect: }
; expect: define i32 @f(i32 %x) {
; expect:   %own = alloca i32, align 4
; expect:   %slot = alloca i32
; expect:   %r.1 = mul i32 %x, %x
; expect:   br label %size.1
; expect: size.1:
; expect:   %negative = icmp slt i32 %r.1, 0
; expect:   br i1 %negative, label %flip, label %keep
; expect: flip:
; expect:   %flipped = sub i32 0, %r.1
; expect:   br label %1
; expect: keep:
; expect:   br label %1
; expect: 1:
; expect:   %size.2 = phi i32 [ %flipped, %flip ], [ %r.1, %keep ]
; expect:   store i32 %size.2, ptr %slot
; expect:   call void @llvm.lifetime.start.p0(ptr %own)
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %slot, i64 4, i1 false)
; expect:   %x.1 = load i32, ptr %own
; expect:   store i32 0, ptr %own
; expect:   call void @llvm.lifetime.end.p0(ptr %own)
; expect:   %kept = load i32, ptr %slot
; expect:   %one = call i32 @replaceable()
; expect:   %sum = add i32 %x.1, %kept
; expect:   %r = add i32 %sum, %one
; expect:   ret i32 %r
; expect: }
; expect: declare void @llvm.lifetime.start.p0(ptr)
; expect: declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
; expect: declare void @llvm.lifetime.end.p0(ptr)
