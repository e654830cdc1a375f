// The intrinsics that clang's headers leave as calls, on fixed operands. Each line is a hash of one group's results.
// targets: x86_64
// cflags: -march=x86-64-v3 -maes -mpclmul
#include <immintrin.h>
#include "hash.h"
#define BOTH(name) SEE(_mm_##name(a, b)); SEE(_mm256_##name(A, B))
#define SHIFT(kind, lanes) SEE(_mm_##kind##i_##lanes(a, n)); SEE(_mm256_##kind##i_##lanes(A, 70)); \
  SEE(_mm_##kind##_##lanes(a, count)); SEE(_mm256_##kind##_##lanes(A, count))
#define FLOATS(name) SEE(_mm_##name##_ps(f, g)); SEE(_mm256_##name##_ps(F, G)); \
  SEE(_mm_##name##_pd(d, e)); SEE(_mm256_##name##_pd(D, E))

volatile __v8si left = {0x7fff8000, -3, 0x01020304, 77, 0x80ff7f00, 5, -70000, 31};
volatile __v8si right = {0x00028001, 9, 0x8a0b0c0d, -1, 3, 0x7ffffff0, 2, 40};
volatile __v8sf singles[2] = {{1.5f, -2.25f, 3e9f, 0.5f, 7, -8.75f, 2.5f, 100}, {4, 0.25f, -1, 0.5f, -6, 3, 1e-3f, 9}};
volatile __v4df doubles[2] = {{1.5, -2.5, 1e10, 3.25}, {-7, 0.125, 2, 3.25}};
volatile int amount = 5;
int table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};

// Passed and returned in a 256-bit register, across a call that needs the upper halves cleared.
__attribute__((noinline)) __m256i twice(__m256i x) {
  report("before the call");
  return _mm256_add_epi32(x, x);
}

int main(void) {
  __m256i A = (__m256i)left, B = (__m256i)right;
  __m128i a = _mm256_castsi256_si128(A), b = _mm256_extracti128_si256(B, 1);
  __m256 F = singles[0], G = singles[1];
  __m128 f = _mm256_castps256_ps128(F), g = _mm256_castps256_ps128(G);
  __m256d D = doubles[0], E = doubles[1];
  __m128d d = _mm256_castpd256_pd128(D), e = _mm256_castpd256_pd128(E);
  int n = amount;
  __m128i count = _mm_cvtsi32_si128(n);

  BOTH(madd_epi16); BOTH(mulhi_epi16); BOTH(mulhi_epu16); BOTH(avg_epu8); BOTH(avg_epu16); BOTH(sad_epu8);
  BOTH(maddubs_epi16); BOTH(mulhrs_epi16); BOTH(sign_epi8); BOTH(sign_epi16); BOTH(sign_epi32);
  BOTH(hadd_epi16); BOTH(hadd_epi32); BOTH(hadds_epi16); BOTH(hsub_epi16); BOTH(hsub_epi32); BOTH(hsubs_epi16);
  BOTH(mul_epu32); BOTH(mul_epi32); BOTH(mullo_epi32); BOTH(cmpgt_epi64); BOTH(min_epu16); BOTH(adds_epi8);
  SEE(_mm_minpos_epu16(a)); SEE(_mm_mpsadbw_epu8(a, b, 5)); SEE(twice(A));
  report("arithmetic");

  BOTH(packs_epi16); BOTH(packs_epi32); BOTH(packus_epi16); BOTH(packus_epi32); BOTH(shuffle_epi8);
  BOTH(unpacklo_epi8); BOTH(unpackhi_epi32);
  SEE(_mm_blendv_epi8(a, b, a)); SEE(_mm256_blendv_ps(F, G, F)); SEE(_mm256_permutevar8x32_epi32(A, B));
  SEE(_mm256_permutevar_ps(F, B)); SEE(_mm_insert_ps(f, g, 0x94)); SEE(_mm256_set1_epi16(n));
  SEE(_mm_movemask_epi8(a)); SEE(_mm256_movemask_epi8(A)); SEE(_mm256_movemask_ps(F)); SEE(_mm_movemask_pd(d));
  SEE(_mm_testz_si128(a, b)); SEE(_mm256_testc_si256(A, A)); SEE(_mm256_testnzc_ps(F, G));
  report("lanes");

  SHIFT(sll, epi16); SHIFT(sll, epi32); SHIFT(sll, epi64); SHIFT(srl, epi16); SHIFT(srl, epi32); SHIFT(srl, epi64);
  SHIFT(sra, epi16); SHIFT(sra, epi32); BOTH(sllv_epi32); BOTH(srlv_epi64); BOTH(srav_epi32);
  report("shifts");

  FLOATS(min); FLOATS(max); FLOATS(hadd); FLOATS(hsub); FLOATS(addsub); FLOATS(div);
  SEE(_mm_min_ss(f, g)); SEE(_mm_max_sd(d, e)); SEE(_mm_cmplt_ss(g, f)); SEE(_mm256_cmp_pd(D, E, _CMP_GE_OQ));
  SEE(_mm_comilt_ss(f, g)); SEE(_mm_ucomineq_sd(d, e)); SEE(_mm256_round_ps(F, 9)); SEE(_mm_round_sd(d, e, 10));
  SEE(_mm_dp_ps(f, g, 0x31)); SEE(_mm256_fmaddsub_ps(F, G, G)); SEE(_mm256_fmadd_pd(D, E, E));
  SEE(_mm256_cvtps_epi32(F)); SEE(_mm_cvttps_epi32(f)); SEE(_mm256_cvtpd_epi32(D)); SEE(_mm256_cvtpd_ps(D));
  SEE(_mm_cvtss_si32(f)); SEE(_mm_cvttsd_si64(e)); SEE(_mm_cvtsd_ss(f, e)); SEE(_mm256_cvtps_ph(G, 0));
  report("floats");

  SEE(_mm256_maskload_epi32(table, A)); SEE(_mm_maskload_pd((double *)table, a));
  SEE(_mm256_i32gather_epi32(table, _mm256_and_si256(B, _mm256_set1_epi32(15)), 4));
  SEE(_mm_mask_i64gather_epi32(a, table, _mm_and_si128(b, _mm_set1_epi64x(7)), a, 8));
  _mm256_maskstore_ps((float *)table, B, F);
  _mm_maskmoveu_si128(b, a, (char *)(table + 8));
  _mm_mfence();
  mix(table, sizeof table);
  report("memory");

  SEE(_mm_aesenc_si128(a, b)); SEE(_mm_aesdeclast_si128(a, b)); SEE(_mm_aeskeygenassist_si128(a, 1));
  SEE(_mm_clmulepi64_si128(a, b, 0x10)); SEE(_mm_crc32_u8(n, 7)); SEE(_mm_crc32_u16(n, 777)); SEE(_mm_crc32_u64(n, -5));
  SEE(_mm_cmpistri(a, b, 0x0c)); SEE(_mm_cmpestrm(a, n, b, 9, 0x44)); SEE(_mm_cmpistrz(a, b, 0));
  SEE(_pdep_u32(0x1234, n * 0x1111)); SEE(_pext_u64(-77, n * 0x10101)); SEE(_bextr_u32(-9, n, n)); SEE(_bzhi_u64(-1, n));
  unsigned long long sum;
  SEE(_addcarry_u64(n, -1, n, &sum)); SEE(sum); SEE(_subborrow_u64(n, n, n, &sum)); SEE(sum);
  report("bits");
}
