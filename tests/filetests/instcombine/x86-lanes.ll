; passes: instcombine
; fires: x86.sse4a.lanes x86.cvt.low-lane x86.comi.low-lane x86.scalar.lanes x86.pclmul.undef
; fires: x86.pclmul.lanes demand.lanes

declare <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64>, <16 x i8>)
declare i32 @llvm.x86.sse.cvtss2si(<4 x float>)
declare i32 @llvm.x86.sse.comieq.ss(<4 x float>, <4 x float>)
declare <4 x float> @llvm.x86.sse.min.ss(<4 x float>, <4 x float>)
declare <2 x i64> @llvm.x86.pclmulqdq(<2 x i64>, <2 x i64>, i8)
declare <4 x float> @llvm.x86.sse.rcp.ss(<4 x float>)

define <2 x i64> @x86.sse4a.lanes(<2 x i64> %a, i64 %x, <16 x i8> %b) {
  %c = insertelement <2 x i64> %a, i64 %x, i32 1
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> %c, <16 x i8> %b)
  ret <2 x i64> %r
}

define i32 @x86.cvt.low_lane(<4 x float> %a, float %x) {
  %c = insertelement <4 x float> %a, float %x, i32 1
  %r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %c)
  ret i32 %r
}

define i32 @x86.comi.low_lane(<4 x float> %a, float %x, <4 x float> %b) {
  %c = insertelement <4 x float> %a, float %x, i32 1
  %r = call i32 @llvm.x86.sse.comieq.ss(<4 x float> %c, <4 x float> %b)
  ret i32 %r
}

define <4 x float> @x86.scalar.lanes(<4 x float> %b, float %x, <4 x float> %a) {
  %c = insertelement <4 x float> %b, float %x, i32 1
  %r = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %a, <4 x float> %c)
  ret <4 x float> %r
}

define <2 x i64> @x86.pclmul.undef(<2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> <i64 undef, i64 1>, <2 x i64> %b, i8 0)
  ret <2 x i64> %r
}

define <2 x i64> @x86.pclmul.lanes(<2 x i64> %a, i64 %x, <2 x i64> %b) {
  %c = insertelement <2 x i64> %a, i64 %x, i32 1
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %c, <2 x i64> %b, i8 0)
  ret <2 x i64> %r
}

define float @demand.lanes(<4 x float> %a, float %x) {
  %c = insertelement <4 x float> %a, float %x, i32 1
  %m = call <4 x float> @llvm.x86.sse.rcp.ss(<4 x float> %c)
  %r = extractelement <4 x float> %m, i32 0
  ret float %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64>, <16 x i8>)
; expect: declare i32 @llvm.x86.sse.cvtss2si(<4 x float>)
; expect: declare i32 @llvm.x86.sse.comieq.ss(<4 x float>, <4 x float>)
; expect: declare <4 x float> @llvm.x86.sse.min.ss(<4 x float>, <4 x float>)
; expect: declare <2 x i64> @llvm.x86.pclmulqdq(<2 x i64>, <2 x i64>, i8)
; expect: declare <4 x float> @llvm.x86.sse.rcp.ss(<4 x float>)
; expect: define <2 x i64> @x86.sse4a.lanes(<2 x i64> %a, i64 %x, <16 x i8> %b) {
; expect:   %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> %a, <16 x i8> %b)
; expect:   ret <2 x i64> %r
; expect: }
; expect: define i32 @x86.cvt.low_lane(<4 x float> %a, float %x) {
; expect:   %r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %a)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @x86.comi.low_lane(<4 x float> %a, float %x, <4 x float> %b) {
; expect:   %r = call i32 @llvm.x86.sse.comieq.ss(<4 x float> %a, <4 x float> %b)
; expect:   ret i32 %r
; expect: }
; expect: define <4 x float> @x86.scalar.lanes(<4 x float> %b, float %x, <4 x float> %a) {
; expect:   %r = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %a, <4 x float> %b)
; expect:   ret <4 x float> %r
; expect: }
; expect: define <2 x i64> @x86.pclmul.undef(<2 x i64> %b) {
; expect:   ret <2 x i64> zeroinitializer
; expect: }
; expect: define <2 x i64> @x86.pclmul.lanes(<2 x i64> %a, i64 %x, <2 x i64> %b) {
; expect:   %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %a, <2 x i64> %b, i8 0)
; expect:   ret <2 x i64> %r
; expect: }
; expect: define float @demand.lanes(<4 x float> %a, float %x) {
; expect:   %m = call <4 x float> @llvm.x86.sse.rcp.ss(<4 x float> %a)
; expect:   %r = extractelement <4 x float> %m, i32 0
; expect:   ret float %r
; expect: }
