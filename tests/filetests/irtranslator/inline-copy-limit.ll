; flags: -O0 -inline-copy-limit=8
; stop-after: irtranslator
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 9, i1 false)
  ret void
}
; expect: ; @copy after irtranslator
; expect: bb.0:
; expect:   %0:i64 in $rdi, %1:i64 in $rsi = G_ARGUMENTS
; expect:   %4:i64 = G_LOAD.i64 %1
; expect:   G_STORE.i64 %4, %0
; expect:   %7:i64 in $rax = G_CALL @memcpy, %0 in $rdi, %1 in $rsi, i64 9 in $rdx
; expect:   G_RET
