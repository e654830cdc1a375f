; fires: mem.pattern vec.reduce.partial
; run: @fill(0) == 0
; run: @fill(1) == 0x0201
; run: @fill(3) == 0x020102010201
; run: @sum(5) == 1140
; run: @sum_floats(0.5) == 5.0
define i64 @fill(i32 %count) {
  %items = alloca i64
  store i64 0, ptr %items
  call void @llvm.experimental.memset.pattern(ptr %items, { i8, i8 } { i8 1, i8 2 }, i32 %count, i1 false)
  %all = load i64, ptr %items
  ret i64 %all
}

define i32 @sum(i32 %x) {
  %terms = insertelement <6 x i32> <i32 1, i32 2, i32 4, i32 8, i32 20, i32 0>, i32 %x, i32 5
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> <i32 100, i32 1000>, <6 x i32> %terms)
  %total = call i32 @llvm.vector.reduce.add(<2 x i32> %sums)
  ret i32 %total
}

define float @sum_floats(float %x) {
  %terms = insertelement <4 x float> splat (float 1.5), float %x, i32 2
  %sums = call <2 x float> @llvm.vector.partial.reduce.fadd(<2 x float> zeroinitializer, <4 x float> %terms)
  %total = call float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %sums)
  ret float %total
}
