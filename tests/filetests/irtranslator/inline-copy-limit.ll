; flags: -O0 -inline-copy-limit=8
; stop-after: irtranslator
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 9, i1 false)
  ret void
}
; expect: ; @copy after irtranslator
; expect: bb.0:
; expect:   %to:i64 in $rdi, %from:i64 in $rsi = G_ARGUMENTS
; expect:   %tmp.1:i64 = G_LOAD.i64 %from
; expect:   G_STORE.i64 %tmp.1, %to
; expect:   %tmp.2:i64 in $rax = G_CALL @memcpy, %to in $rdi, %from in $rsi, i64 9 in $rdx
; expect:   G_RET
