// NEON intrinsics that both Arm targets have, on fixed operands. Each line is a hash of one group's results.
// targets: aarch64 armv7
#include <arm_neon.h>
#include "hash.h"

volatile int32x4_t left = {0x7fff8000, -3, 0x01020304, 77}, right = {0x00028001, 0x7ffffff9, 0x8a0b0c0d, -1};
volatile float32x4_t singles[2] = {{1.1f, -2.3f, 3e9f, 0.7f}, {4.7f, 0.3f, -1, 1e-3f}};
volatile int64x1_t amounts[2] = {{5}, {-9}};

int main(void) {
  int32x4_t a = left, b = right;
  float32x4_t f = singles[0], g = singles[1];
  poly8x16_t p = vreinterpretq_p8_s32(a), q = vreinterpretq_p8_s32(b);
  SEE(vmulq_p8(p, q)); SEE(vmul_p8(vget_high_p8(p), vget_low_p8(q))); SEE(vmull_p8(vget_low_p8(p), vget_high_p8(q)));
  report("polynomial");
  SEE(vcvtq_n_f32_s32(b, 7)); SEE(vcvtq_n_f32_u32(vreinterpretq_u32_s32(b), 32)); SEE(vcvt_n_f32_s32(vget_low_s32(a), 1));
  SEE(vcvtq_n_s32_f32(f, 12)); SEE(vcvtq_n_u32_f32(f, 1)); SEE(vcvt_n_s32_f32(vget_low_f32(g), 32));
  report("fixed-point");
  int64x1_t s = vreinterpret_s64_s32(vget_low_s32(a)), t = vreinterpret_s64_s32(vget_low_s32(b));
  uint64x1_t u = vreinterpret_u64_s64(s), v = vreinterpret_u64_s64(t);
  for (int i = 0; i < 2; i++) {
    int64x1_t n = amounts[i];
    SEE(vshl_s64(s, n)); SEE(vshl_u64(u, n)); SEE(vrshl_s64(s, n)); SEE(vqshl_s64(t, n)); SEE(vqrshl_u64(u, n));
  }
  SEE(vqadd_s64(t, t)); SEE(vqsub_u64(v, u)); SEE(vrshr_n_u64(u, 13)); SEE(vrsra_n_s64(s, t, 64)); SEE(vqshl_n_s64(s, 40));
  SEE(vqshlu_n_s64(s, 3)); SEE(vqshlu_n_s64(t, 1)); SEE(vsli_n_s64(s, t, 9)); SEE(vsri_n_u64(u, v, 21)); SEE(vbsl_s64(v, s, t));
  SEE(vpaddl_s32(vget_high_s32(b))); SEE(vpadal_u32(u, vreinterpret_u32_u64(v)));
  report("one-lane");
}
