; passes: instcombine
; does-not-fire: mem.zero-length mem.self-copy mem.move-from-const mem.align mem.small-copy mem.small-set
; does-not-fire: mem.objectsize masked.load.none masked.load.all masked.store.none masked.store.all

@table = constant [16 x i8] zeroinitializer, align 8
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)

define void @kept1(ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 true)
  ret void
}

define void @kept2(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 3, i1 false)
  ret void
}

define void @kept3(<4 x i32> %a, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  ret void
}
