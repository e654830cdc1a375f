; targets: armv7
; honours: fpregs fp64 vfp3d16sp vfp3d16 d32 vfp3 neon
; lacks: q8
; lacks: {d16
; has: .eabi_attribute 12, 0
; run: @count(0xF0F1) == 9
; run: @packed_double(2.5) == 2.5
; run: @lanes(3) == 6
define void @without_fpregs(ptr %to, ptr %from) "target-features"="-fpregs" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @without_fp64(ptr %to, ptr %from) "target-features"="-fp64" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @without_vfp3d16sp(ptr %to, ptr %from) "target-features"="-vfp3d16sp" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @without_vfp3d16(ptr %to, ptr %from) "target-features"="-vfp3d16" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @without_vfp3(ptr %to, ptr %from) "target-features"="-vfp3" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @without_neon(ptr %to, ptr %from) "target-features"="-neon" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define i32 @count(i32 %x) "target-features"="-d32" {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}

define double @packed_double(double %x) #0 {
  %room = alloca [9 x i8]
  %odd = getelementptr i8, ptr %room, i32 1
  store volatile double %x, ptr %odd, align 1
  %r = load volatile double, ptr %odd, align 1
  ret double %r
}

define i32 @lanes(i32 %x) #0 {
  %v = insertelement <4 x i32> zeroinitializer, i32 %x, i32 2
  %sum = call <4 x i32> @doubled(<4 x i32> %v)
  %r = extractelement <4 x i32> %sum, i32 2
  ret i32 %r
}

define <4 x i32> @doubled(<4 x i32> %v) #0 {
  %sum = add <4 x i32> %v, %v
  ret <4 x i32> %sum
}
attributes #0 = { "target-features"="-d32" }
