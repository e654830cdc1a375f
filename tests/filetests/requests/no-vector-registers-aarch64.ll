; targets: aarch64
; honours: noimplicitfloat fp-armv8 neon
; lacks: q0
; lacks: v0
; run: @count(0xF0F1) == 9
define void @no_fp(ptr %to, ptr %from) "target-features"="-fp-armv8" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @no_neon(ptr %to, ptr %from) "target-features"="-neon" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define i32 @count(i32 %x) noimplicitfloat {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}

define void @variadic(i32 %n, ...) "target-features"="-neon" {
  ret void
}
