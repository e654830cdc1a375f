; passes: mem2reg
; fires: mem2reg.copy mem2reg.split
define i32 @through_a_temporary(i32 %a, i32 %b) {
  %pair = alloca { i32, i32 }
  %temporary = alloca { i32, i32 }
  %result = alloca { i32, i32 }
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %a, ptr %pair
  store i32 %b, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %pair, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  %field = getelementptr i8, ptr %result, i64 4
  %r = load i32, ptr %field
  ret i32 %r
}

define void @untouched_bytes_are_carried(ptr %to, ptr %from) {
  %slot = alloca [12 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 8 %from, i64 12, i1 false)
  store i16 7, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr %slot, i64 12, i1 false)
  ret void
}

define float @filled() {
  %slot = alloca { i32, float }
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 8, i1 false)
  %second = getelementptr i8, ptr %slot, i64 4
  %r = load float, ptr %second
  ret float %r
}

define i32 @volatile_copy_stays(ptr %from) {
  %slot = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 4, i1 true)
  %r = load i32, ptr %slot
  ret i32 %r
}

define i32 @part_of_a_member_stays(ptr %from) {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 2, i1 false)
  %r = load i32, ptr %slot
  ret i32 %r
}

define i1 @seven_more_bits_stay(ptr %to, ptr %from) {
  %slot = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 1, i1 false)
  %r = load i1, ptr %slot
  ret i1 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @through_a_temporary(i32 %a, i32 %b) {
; expect:   ret i32 %b
; expect: }
; expect: define void @untouched_bytes_are_carried(ptr %to, ptr %from) {
; expect:   %1 = load i16, ptr %from, align 8
; expect:   %2 = getelementptr i8, ptr %from, i32 2
; expect:   %3 = load i16, ptr %2, align 2
; expect:   %4 = getelementptr i8, ptr %from, i32 4
; expect:   %5 = load i32, ptr %4, align 4
; expect:   %6 = getelementptr i8, ptr %from, i32 8
; expect:   %7 = load i32, ptr %6, align 8
; expect:   store i16 7, ptr %to, align 4
; expect:   %8 = getelementptr i8, ptr %to, i32 2
; expect:   store i16 %3, ptr %8, align 2
; expect:   %9 = getelementptr i8, ptr %to, i32 4
; expect:   store i32 %5, ptr %9, align 4
; expect:   %10 = getelementptr i8, ptr %to, i32 8
; expect:   store i32 %7, ptr %10, align 4
; expect:   ret void
; expect: }
; expect: define float @filled() {
; expect:   %1 = bitcast i32 16843009 to float
; expect:   ret float %1
; expect: }
; expect: define i32 @volatile_copy_stays(ptr %from) {
; expect:   %slot = alloca i32
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 4, i1 true)
; expect:   %r = load i32, ptr %slot
; expect:   ret i32 %r
; expect: }
; expect: define i32 @part_of_a_member_stays(ptr %from) {
; expect:   %slot = alloca i32
; expect:   store i32 1, ptr %slot
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 2, i1 false)
; expect:   %r = load i32, ptr %slot
; expect:   ret i32 %r
; expect: }
; expect: define i1 @seven_more_bits_stay(ptr %to, ptr %from) {
; expect:   %slot = alloca i8
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 1, i1 false)
; expect:   call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 1, i1 false)
; expect:   %r = load i1, ptr %slot
; expect:   ret i1 %r
; expect: }
; expect: declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
; expect: declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
