; targets: x86_64
; stop-after: dag-build
; flags: -O0 -global-isel=0
define i32 @both_kinds(<16 x i8> %a, <16 x i8> %b) {
  %sums = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %a, <16 x i8> %b)
  call void @llvm.x86.sse2.pause()
  %now = call i64 @llvm.readcyclecounter()
  %r = trunc i64 %now to i32
  ret i32 %r
}
; expect: ; @both_kinds after dag-build
; expect: bb.0:
; expect:   t0: ch = EntryToken
; expect:   t1: v16i8,v16i8,ch = ARGUMENTS t0
; expect:   t2: v2i64 = INTRINSIC_WO_CHAIN<x86.sse2.psad.bw/x86.avx2.psad.bw> t1, t1:1
; expect:   t3: ch = INTRINSIC_VOID<x86.sse2.pause> t1:2
; expect:   t4: i64,ch = INTRINSIC_W_CHAIN<readcyclecounter> t3
; expect:   t5: i32 = TRUNCATE t4
; expect:   t6: ch = RET t4:1, t5 in $rax
