; passes: instcombine
; fires: x86.vpcom.const call.cast.direct mem.constant-local
@table = addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4
@other.name = alias float (float), bitcast (i32 (i32)* @same to float (float)*)
declare <4 x i32> @llvm.x86.xop.vpcomgeud(<4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.x86.xop.vpcomtrued(<4 x i32>, <4 x i32>)

define <4 x i32> @named.predicates(<4 x i32> %a, <4 x i32> %b) {
  %above = call <4 x i32> @llvm.x86.xop.vpcomgeud(<4 x i32> %a, <4 x i32> %b)
  %all = call <4 x i32> @llvm.x86.xop.vpcomtrued(<4 x i32> %a, <4 x i32> %b)
  %r = sub <4 x i32> %above, %all
  ret <4 x i32> %r
}

define i32 @same(i32 %x) {
  ret i32 %x
}

define float @through.an.alias(float %x) {
  %r = call float @other.name(float %x)
  ret float %r
}

define i32 @prime(i64 %index) {
  %local = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %local, ptr addrspace(2) @table, i64 16, i1 false)
  %place = getelementptr [4 x i32], ptr %local, i64 0, i64 %index
  %r = load i32, ptr %place
  ret i32 %r
}

define i32 @memory.operands(i16* %out, double* %in) {
  %r = call i32 asm "", "=r,=*m,r,*m,~{memory}"(i16* %out, i32 1, double* %in)
  ret i32 %r
}
; expect:
