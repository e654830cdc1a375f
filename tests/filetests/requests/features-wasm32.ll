; targets: wasm32
; honours: sign-ext nontrapping-fptoint tail-call bulk-memory bulk-memory-opt

; has: i32.extend8_s
define i32 @with_sign_ext(i8 %a) "target-cpu"="mvp" "target-features"="+sign-ext" {
  %r = sext i8 %a to i32
  ret i32 %r
}

; has: i32.trunc_sat_f32_s
define i32 @with_nontrapping_fptoint(float %a) "target-cpu"="mvp" "target-features"="+nontrapping-fptoint" {
  %r = fptosi float %a to i32
  ret i32 %r
}

; has: return_call
define i32 @with_tail_call(i32 %a) "target-features"="+tail-call" {
  %r = musttail call i32 @with_tail_call(i32 %a)
  ret i32 %r
}

; has: memory.fill
define void @with_bulk_memory(ptr %p, i32 %n) "target-cpu"="mvp" "target-features"="+bulk-memory" {
  call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)
  ret void
}

; has: memory.copy
define void @with_bulk_memory_opt(ptr %p, i32 %n) "target-cpu"="mvp" "target-features"="+bulk-memory-opt" {
  call void @llvm.memmove.p0.p0.i32(ptr null, ptr %p, i32 %n, i1 false)
  ret void
}
