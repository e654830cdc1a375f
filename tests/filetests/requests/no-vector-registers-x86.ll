; targets: x86_64
; honours: noimplicitfloat sse sse2 soft-float
; lacks: xmm
define void @implicit(ptr %to, ptr %from) noimplicitfloat {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @no_sse(ptr %to, ptr %from) "target-features"="-sse" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @no_sse2(ptr %to, ptr %from) "target-features"="-sse2" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @soft(ptr %to, ptr %from) "target-features"="+soft-float" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @variadic(i32 %n, ...) "target-features"="-sse" {
  ret void
}
