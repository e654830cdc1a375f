; passes: gvn,dse
; flags: -explain-declined
; fires: gvn.same gvn.forward gvn.reload gvn.merge gvn.unchanged gvn.copy gvn.declined dse.overwritten dse.unread
; run: @square(2, 3) == 25
; run: @merged(1) == 7
; run: @merged(0) == 4
@g = global i32 4

define i32 @square(i32 %a, i32 %b) {
  %x = add nsw i32 %a, %b
  %y = add i32 %b, %a
  %r = mul i32 %x, %y
  ret i32 %r
}

define i32 @loads(ptr %p, ptr noalias %own, ptr %other) {
  %first = load i32, ptr %p
  store i32 1, ptr %own
  %second = load i32, ptr %p
  store i32 %second, ptr %p
  store i32 %second, ptr %own
  store i32 2, ptr %other
  %third = load i32, ptr %p
  %kept = load i32, ptr %own
  %r = add i32 %third, %kept
  ret i32 %r
}

define i32 @merged(i1 %c) {
entry:
  br i1 %c, label %sets, label %leaves
sets:
  store i32 7, ptr @g
  br label %join
leaves:
  br label %join
join:
  %r = load i32, ptr @g
  store i32 4, ptr @g
  ret i32 %r
}

define void @copies(ptr noalias %to, ptr %from) {
  %middle = alloca [100 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %from, i64 100, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 100, i1 false)
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @g = global i32 4
; expect: define i32 @square(i32 %a, i32 %b) {
; expect:   %x = add i32 %a, %b
; expect:   %r = mul i32 %x, %x
; expect:   ret i32 %r
; expect: }
; expect: define i32 @loads(ptr %p, ptr noalias %own, ptr %other) {
; expect:   %first = load i32, ptr %p
; expect:   store i32 %first, ptr %own
; expect:   store i32 2, ptr %other
; expect:   %third = load i32, ptr %p
; expect:   %r = add i32 %third, %first
; expect:   ret i32 %r
; expect: }
; expect: define i32 @merged(i1 %c) {
; expect: entry:
; expect:   br i1 %c, label %sets, label %leaves
; expect: sets:
; expect:   br label %join
; expect: leaves:
; expect:   %r.2 = load i32, ptr @g
; expect:   br label %join
; expect: join:
; expect:   %r.1 = phi i32 [ 7, %sets ], [ %r.2, %leaves ]
; expect:   store i32 4, ptr @g
; expect:   ret i32 %r.1
; expect: }
; expect: define void @copies(ptr noalias %to, ptr %from) {
; expect:   %middle = alloca [100 x i8]
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 100, i1 false)
; expect:   ret void
; expect: }
; expect: declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
