; fires: call.target
; run: @first(0x00010000) == 2
; run: @first(0) == 4
define i64 @first(i32 %bits) {
  %bytes = bitcast i32 %bits to <4 x i8>
  %set = icmp ne <4 x i8> %bytes, zeroinitializer
  %count = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %set, i1 false)
  ret i64 %count
}
