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
; expect: target triple = "x86_64-linux-gnu"
; expect: @table = addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4
; expect: @other.name = alias float (float), ptr @same
; expect: declare <4 x i32> @llvm.x86.xop.vpcomgeud(<4 x i32>, <4 x i32>)
; expect: declare <4 x i32> @llvm.x86.xop.vpcomtrued(<4 x i32>, <4 x i32>)
; expect: define <4 x i32> @named.predicates(<4 x i32> %a, <4 x i32> %b) {
; expect:   %1 = icmp uge <4 x i32> %a, %b
; expect:   %above = sext <4 x i1> %1 to <4 x i32>
; expect:   %r = add <4 x i32> %above, splat (i32 1)
; expect:   ret <4 x i32> %r
; expect: }
; expect: define i32 @same(i32 %x) {
; expect:   ret i32 %x
; expect: }
; expect: define float @through.an.alias(float %x) {
; expect:   %1 = bitcast float %x to i32
; expect:   %2 = call i32 @same(i32 %1)
; expect:   %r = bitcast i32 %2 to float
; expect:   ret float %r
; expect: }
; expect: define i32 @prime(i64 %index) {
; expect:   %place = getelementptr [4 x i32], ptr addrspace(2) @table, i64 0, i64 %index
; expect:   %r = load i32, ptr addrspace(2) %place
; expect:   ret i32 %r
; expect: }
; expect: define i32 @memory.operands(ptr %out, ptr %in) {
; expect:   %r = call i32 asm "", "=r,=*m,r,*m,~{memory}"(ptr elementtype(i16) %out, i32 1, ptr elementtype(double) %in) nounwind
; expect:   ret i32 %r
; expect: }
; expect: declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
