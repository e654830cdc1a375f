; targets: x86_64 aarch64
; fires: call.string call.copysign mem.volatile mem.inline mem.ptrmask
; run: @length_of_copy() == 5
; run: @with_sign(2.5, -0.0) == -2.5
; run: @aligned(0x1237) == 0x1230
@word = private constant [6 x i8] c"hello\00"
declare i64 @strlen(ptr)
declare double @copysign(double, double) memory(none)

define i64 @length_of_copy() {
  %first = alloca [6 x i8]
  %second = alloca [2000 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %first, ptr @word, i64 6, i1 true)
  call void @llvm.memset.inline.p0.i64(ptr %second, i8 0, i64 2000, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %second, ptr %first, i64 5, i1 false)
  %r = call i64 @strlen(ptr %second)
  ret i64 %r
}

define double @with_sign(double %x, double %sign) {
  %r = call double @copysign(double %x, double %sign)
  ret double %r
}

define i64 @aligned(i64 %number) {
  %pointer = inttoptr i64 %number to ptr
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %pointer, i64 -16)
  %r = ptrtoint ptr %masked to i64
  ret i64 %r
}
