; fires: vec.masked vec.lanes
; run: @last_of_masked(1) == 100
; run: @last_of_masked(9) == 40
; run: @second_expanded(2) == 10
; run: @second_expanded(3) == 20
@numbers = constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]

define i32 @last_of_masked(i8 %bits) {
  %low = trunc i8 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 @numbers, <4 x i1> %mask, <4 x i32> splat (i32 100))
  %reversed = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %loaded)
  %r = extractelement <4 x i32> %reversed, i32 0
  ret i32 %r
}

define i32 @second_expanded(i8 %bits) {
  %low = trunc i8 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %loaded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr @numbers, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %r = extractelement <4 x i32> %loaded, i32 1
  ret i32 %r
}
