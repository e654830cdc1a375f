; passes: instcombine
@variable = global [16 x i8] zeroinitializer, align 8
@replaceable = weak global [16 x i8] zeroinitializer

; declines: mem.zero-length: the length (1) is 0
define void @mem.zero_length(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}

; declines: mem.self-copy: it is not volatile
define void @mem.self_copy(i64 %n, ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 true)
  ret void
}

; declines: mem.self-copy: the source %q is the destination %p
define void @mem.self_copy.2(i64 %n, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; declines: mem.move-from-const: the source @variable is in a constant global
define void @mem.move_from_const(i64 %n, ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @variable, i64 %n, i1 false)
  ret void
}

; declines: mem.align: a pointer is known to be better aligned than stated
define void @mem.align(i64 %i, i64 %n) {
  %p = getelementptr i16, ptr @variable, i64 %i
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 0, i64 %n, i1 false)
  ret void
}

; declines: mem.small-copy: the length (3) is 1, 2, 4 or 8
define void @mem.small_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 3, i1 false)
  ret void
}

; declines: mem.small-copy: an atomic access is aligned to its length, 8
define void @mem.small_copy.2(ptr %p, ptr %q) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 8 %p, ptr align 4 %q, i64 8, i32 4)
  ret void
}

; declines: mem.small-set: the byte %byte is constant
define void @mem.small_set(i8 %byte, ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 4, i1 false)
  ret void
}

; declines: mem.small-set: it is not volatile
define void @mem.small_set.2(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 true)
  ret void
}

; declines: mem.objectsize: the object that @replaceable points into, and the offset, are known
define i64 @mem.objectsize() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 false, i1 false)
  ret i64 %r
}

; declines: masked.load.none: the mask <i1 false, i1 false, i1 true, i1 false> is zero
define <4 x i32> @masked.load.none(<4 x i32> %a, ptr %p) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> <i1 0, i1 0, i1 1, i1 0>, <4 x i32> %a)
  ret <4 x i32> %r
}

; declines: masked.load.all: every lane of the mask <i1 true, i1 undef, i1 false, i1 true> is true or undef
define <4 x i32> @masked.load.all(<4 x i32> %a, ptr %p) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> <i1 1, i1 undef, i1 0, i1 1>, <4 x i32> %a)
  ret <4 x i32> %r
}

; declines: masked.store.none: the mask <i1 false, i1 false, i1 false, i1 true> is zero
define void @masked.store.none(<4 x i32> %a, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> <i1 0, i1 0, i1 0, i1 1>)
  ret void
}

; declines: masked.store.all: every lane of the mask <i1 true, i1 false, i1 true, i1 true> is true
define void @masked.store.all(<4 x i32> %a, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  ret void
}
