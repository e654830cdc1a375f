; targets: x86_64
; honours: sse3 ssse3 sse4.1 sse4.2 avx avx2 fma f16c avx512f sse4a aes pclmul popcnt lzcnt bmi bmi2 crc32 cx16 x87
; honours: target-cpu target-features

; has: haddps
define <4 x float> @with_sse3(<4 x float> %a) "target-features"="+sse3" {
  %r = call <4 x float> @llvm.x86.sse3.hadd.ps(<4 x float> %a, <4 x float> %a)
  ret <4 x float> %r
}

; has: pabsd
define <4 x i32> @with_ssse3(<4 x i32> %a) "target-features"="+ssse3" {
  %r = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %a, i1 false)
  ret <4 x i32> %r
}

; has: pmulld
define <4 x i32> @with_sse4_1(<4 x i32> %a) "target-features"="+sse4.1" {
  %r = mul <4 x i32> %a, %a
  ret <4 x i32> %r
}

; has: pcmpgtq
define <2 x i1> @with_sse4_2(<2 x i64> %a, <2 x i64> %b) "target-features"="+sse4.2" {
  %r = icmp sgt <2 x i64> %a, %b
  ret <2 x i1> %r
}

; has: vaddss
define float @with_avx(float %a) "target-features"="+avx" {
  %r = fadd float %a, %a
  ret float %r
}

; has: vpaddd %ymm
define <8 x i32> @with_avx2(<8 x i32> %a) "target-features"="+avx2" {
  %r = add <8 x i32> %a, %a
  ret <8 x i32> %r
}

; has: vfmadd
define float @with_fma(float %a) "target-features"="+fma" {
  %r = call float @llvm.fma.f32(float %a, float %a, float %a)
  ret float %r
}

; has: vcvtps2ph
define <8 x i16> @with_f16c(<4 x float> %a) "target-features"="+f16c" {
  %r = call <8 x i16> @llvm.x86.vcvtps2ph.128(<4 x float> %a, i32 0)
  ret <8 x i16> %r
}

; has: vpsubd %ymm
define <8 x i32> @with_avx512f(<8 x i32> %a, <8 x i32> %b) "target-features"="+avx512f" {
  %r = sub <8 x i32> %a, %b
  ret <8 x i32> %r
}

; has: extrq
define <2 x i64> @with_sse4a(<2 x i64> %a, <16 x i8> %b) "target-features"="+sse4a" {
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> %a, <16 x i8> %b)
  ret <2 x i64> %r
}

; has: aesimc
define <2 x i64> @with_aes(<2 x i64> %a) "target-features"="+aes" {
  %r = call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> %a)
  ret <2 x i64> %r
}

; has: pclmulqdq
define <2 x i64> @with_pclmul(<2 x i64> %a) "target-features"="+pclmul" {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %a, <2 x i64> %a, i8 0)
  ret <2 x i64> %r
}

; has: popcntl
define i32 @with_popcnt(i32 %a) "target-features"="+popcnt" {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

; has: lzcntl
define i32 @with_lzcnt(i32 %a) "target-features"="+lzcnt" {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

; has: tzcntl
define i32 @with_bmi(i32 %a) "target-features"="+bmi" {
  %r = call i32 @llvm.cttz.i32(i32 %a, i1 false)
  ret i32 %r
}

; has: pdepl
define i32 @with_bmi2(i32 %a) "target-features"="+bmi2" {
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 %a)
  ret i32 %r
}

; has: crc32l
define i32 @with_crc32(i32 %a) "target-features"="+crc32" {
  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %a)
  ret i32 %r
}

; has: cmpxchg16b
define i128 @with_cx16(ptr %p, i128 %a) "target-features"="+cx16" {
  %r = atomicrmw xchg ptr %p, i128 %a seq_cst, align 16
  ret i128 %r
}

; has: faddp
define x86_fp80 @with_x87(x86_fp80 %a) "target-features"="-x87,+x87" {
  %r = fadd x86_fp80 %a, %a
  ret x86_fp80 %r
}

; has: popcntq
define i64 @with_target_cpu(i64 %a) "target-cpu"="nehalem" {
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}
