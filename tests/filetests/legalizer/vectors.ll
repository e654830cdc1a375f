; fires: vec.legalize vec.scalarize
; run: @quotients(5) == 12
define i32 @quotients(i32 %x) {
  %one = insertelement <3 x i32> poison, i32 %x, i32 0
  %all = shufflevector <3 x i32> %one, <3 x i32> poison, <3 x i32> zeroinitializer
  %by = add <3 x i32> %all, <i32 0, i32 5, i32 15>
  %each = udiv <3 x i32> <i32 10, i32 40, i32 120>, %by
  %r = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %each)
  ret i32 %r
}
