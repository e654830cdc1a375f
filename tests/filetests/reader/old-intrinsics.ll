; passes: verify
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1, i1)
declare i32 @llvm.experimental.vector.reduce.add.v4i32(<4 x i32>)
define i32 @old(i8* %from, <4 x i32> %v) {
  %to = alloca i8, i32 8, align 1
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %to)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 8, i1 false)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %to, i1 false, i1 true)
  %sum = call i32 @llvm.experimental.vector.reduce.add.v4i32(<4 x i32> %v)
  ret i32 %sum
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @old(ptr %from, <4 x i32> %v) {
; expect:   %to = alloca i8, i32 8, align 1
; expect:   call void @llvm.lifetime.start.p0(ptr %to)
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
; expect:   %size = call i64 @llvm.objectsize.i64.p0(ptr %to, i1 false, i1 true, i1 false)
; expect:   %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
; expect:   ret i32 %sum
; expect: }
; expect: declare void @llvm.lifetime.start.p0(ptr)
; expect: declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
; expect: declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
; expect: declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
