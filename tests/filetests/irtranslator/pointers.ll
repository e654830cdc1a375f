; fires: gep.vector mem.relative
; run: @lane(2) == 30
; run: @relative() == 10
@values = internal constant [3 x i32] [i32 10, i32 20, i32 30]
@table = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr @values to i64), i64 ptrtoint (ptr @table to i64)) to i32)
define i32 @lane(i32 %i) {
  %indices = insertelement <2 x i32> zeroinitializer, i32 %i, i32 1
  %pointers = getelementptr i32, ptr @values, <2 x i32> %indices
  %p = extractelement <2 x ptr> %pointers, i32 1
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @relative() {
  %p = call ptr @llvm.load.relative.i32(ptr @table, i32 0)
  %v = load i32, ptr %p
  ret i32 %v
}
