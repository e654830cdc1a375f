; passes: instcombine
; fires: mem.zero-length mem.self-copy mem.move-from-const mem.align mem.small-copy mem.small-set
; fires: mem.objectsize masked.load.none masked.load.all masked.store.none masked.store.all

@table = constant [16 x i8] zeroinitializer, align 8
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)

define void @mem.zero_length(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

define void @mem.self_copy(ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false)
  ret void
}

define void @mem.move_from_const(ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @table, i64 %n, i1 false)
  ret void
}

define void @mem.align(ptr %p, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 %n, i1 false)
  ret void
}

define void @mem.small_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @mem.small_set(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  ret void
}

define i64 @mem.objectsize() {
  %q = getelementptr i8, ptr @table, i64 5
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 false, i1 false)
  ret i64 %r
}

define <4 x i32> @masked.load.none(ptr %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> zeroinitializer, <4 x i32> %a)
  ret <4 x i32> %r
}

define <4 x i32> @masked.load.all(ptr %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, <4 x i32> %a)
  ret <4 x i32> %r
}

define void @masked.store.none(<4 x i32> %a, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> zeroinitializer)
  ret void
}

define void @masked.store.all(<4 x i32> %a, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> <i1 1, i1 1, i1 1, i1 1>)
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @table = constant [16 x i8] zeroinitializer, align 8
; expect: declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
; expect: declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
; expect: declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
; expect: declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
; expect: declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
; expect: declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
; expect: define void @mem.zero_length(ptr %p, ptr %q) {
; expect:   ret void
; expect: }
; expect: define void @mem.self_copy(ptr %p, i64 %n) {
; expect:   ret void
; expect: }
; expect: define void @mem.move_from_const(ptr %p, i64 %n) {
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr align 8 nonnull @table, i64 %n, i1 false)
; expect:   ret void
; expect: }
; expect: define void @mem.align(ptr %p, i64 %n) {
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr align 8 nonnull @table, i64 %n, i1 false)
; expect:   ret void
; expect: }
; expect: define void @mem.small_copy(ptr %p, ptr %q) {
; expect:   %1 = load <4 x i8>, ptr %q, align 1
; expect:   store <4 x i8> %1, ptr %p, align 1
; expect:   ret void
; expect: }
; expect: define void @mem.small_set(ptr %p) {
; expect:   store i32 16843009, ptr %p, align 1
; expect:   ret void
; expect: }
; expect: define i64 @mem.objectsize() {
; expect:   ret i64 11
; expect: }
; expect: define <4 x i32> @masked.load.none(ptr %p, <4 x i32> %a) {
; expect:   ret <4 x i32> %a
; expect: }
; expect: define <4 x i32> @masked.load.all(ptr %p, <4 x i32> %a) {
; expect:   %r = load <4 x i32>, ptr %p, align 1
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @masked.store.none(<4 x i32> %a, ptr %p) {
; expect:   ret void
; expect: }
; expect: define void @masked.store.all(<4 x i32> %a, ptr %p) {
; expect:   store <4 x i32> %a, ptr %p, align 1
; expect:   ret void
; expect: }
