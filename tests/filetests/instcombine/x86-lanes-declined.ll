; passes: instcombine

; declines: x86.sse4a.lanes: an unread lane of %a or %c can be simplified
define <2 x i64> @x86.sse4a.lanes(<2 x i64> %a, <2 x i64> %b, i64 %x) {
  %c = insertelement <2 x i64> %b, i64 %x, i32 1
  %r = call <2 x i64> @llvm.x86.sse4a.insertq(<2 x i64> %a, <2 x i64> %c)
  ret <2 x i64> %r
}

; declines: x86.cvt.low-lane: an upper lane of %c can be simplified
define i32 @x86.cvt.low_lane(float %x) {
  %c = insertelement <4 x float> poison, float %x, i32 0
  %r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %c)
  ret i32 %r
}

; declines: x86.comi.low-lane: an upper lane of %a or %c can be simplified
define i32 @x86.comi.low_lane(<4 x float> %a, float %x) {
  %c = insertelement <4 x float> poison, float %x, i32 0
  %r = call i32 @llvm.x86.sse.comieq.ss(<4 x float> %a, <4 x float> %c)
  ret i32 %r
}

; declines: x86.scalar.lanes: an unread lane of %c or a later operand can be simplified
define <4 x float> @x86.scalar.lanes(<4 x float> %a, <4 x float> %b, float %x) {
  %c = insertelement <4 x float> %a, float %x, i32 1
  %r = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %c, <4 x float> %b)
  ret <4 x float> %r
}

; declines: x86.pclmul.undef: the lanes that the selector 1 chooses, of <i64 undef, i64 1> or of %b, are all undef
define <2 x i64> @x86.pclmul.undef(<2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> <i64 undef, i64 1>, <2 x i64> %b, i8 1)
  ret <2 x i64> %r
}

; declines: x86.pclmul.lanes: a lane of %a or %c that the selector 16 does not choose can be simplified
define <2 x i64> @x86.pclmul.lanes(<2 x i64> %a, i64 %x) {
  %c = insertelement <2 x i64> poison, i64 %x, i32 1
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %a, <2 x i64> %c, i8 16)
  ret <2 x i64> %r
}
