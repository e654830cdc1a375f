; passes: verify
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
define void @through_casts() {
  %local = alloca [2 x i32]
  %first = getelementptr [2 x i32], [2 x i32]* %local, i32 0, i32 0
  %bytes = bitcast i32* %first to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  ret void
}
define void @of_either(i1 %which, i8* %other) {
  %local = alloca i8
  %either = select i1 %which, i8* %local, i8* %other
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %either)
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %local)
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define void @through_casts() {
; expect:   %local = alloca [2 x i32]
; expect:   %first = getelementptr [2 x i32], ptr %local, i32 0, i32 0
; expect:   %bytes = bitcast ptr %first to ptr
; expect:   call void @llvm.lifetime.start.p0(ptr %local)
; expect:   ret void
; expect: }
; expect: define void @of_either(i1 %which, ptr %other) {
; expect:   %local = alloca i8
; expect:   %either = select i1 %which, ptr %local, ptr %other
; expect:   ret void
; expect: }
; expect: declare void @llvm.lifetime.start.p0(ptr)
; expect: declare void @llvm.lifetime.end.p0(ptr)
