; passes: instcombine
; flags: -mtriple=powerpc64-linux-gnu
target datalayout = "E-m:e-i64:64-n32:64"
@text = constant [4 x i8] c"\01\02\03\04"

define <4 x i8> @lane_0_is_the_top() {
  %r = bitcast i32 258 to <4 x i8>
  ret <4 x i8> %r
}

define i16 @first_byte_is_the_top() {
  %r = load i16, ptr @text, align 1
  ret i16 %r
}
; expect: target datalayout = "E-m:e-i64:64-n32:64"
; expect: target triple = "powerpc64-linux-gnu"
; expect: @text = constant [4 x i8] c"\01\02\03\04"
; expect: define <4 x i8> @lane_0_is_the_top() {
; expect:   ret <4 x i8> <i8 0, i8 0, i8 1, i8 2>
; expect: }
; expect: define i16 @first_byte_is_the_top() {
; expect:   ret i16 258
; expect: }
