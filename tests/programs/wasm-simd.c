// What wasm_simd128.h offers, on fixed operands. Each line is a hash of one group's results.
// targets: wasm32
// cflags: -msimd128
// peer: -DPEER
#include <stdarg.h>
#include <wasm_simd128.h>

typedef int Pair __attribute__((vector_size(8)));
typedef float Eight __attribute__((vector_size(32)));
Eight across(Pair pair, Eight eight, v128_t whole, ...);

#ifdef PEER
Eight across(Pair pair, Eight eight, v128_t whole, ...) {
  va_list rest;
  va_start(rest, whole);
  int number = va_arg(rest, int);
  v128_t last = va_arg(rest, v128_t);
  va_end(rest);
  return eight * (float)(pair[1] + whole[2] + number + last[3]);
}
#else
#include "hash.h"
#define NARROW(name, ...) SEE(wasm_i8x16_##name(__VA_ARGS__)); SEE(wasm_i16x8_##name(__VA_ARGS__))
#define UNSIGNED(name, ...) SEE(wasm_u8x16_##name(__VA_ARGS__)); SEE(wasm_u16x8_##name(__VA_ARGS__))
#define LANES(name, ...) NARROW(name, __VA_ARGS__); SEE(wasm_i32x4_##name(__VA_ARGS__)); SEE(wasm_i64x2_##name(__VA_ARGS__))
#define WIDENING(name, ...) SEE(wasm_i16x8_##name##_i8x16(__VA_ARGS__)); SEE(wasm_u16x8_##name##_u8x16(__VA_ARGS__)); \
  SEE(wasm_i32x4_##name##_i16x8(__VA_ARGS__)); SEE(wasm_u32x4_##name##_u16x8(__VA_ARGS__))
#define TO_LONGS(name, ...) WIDENING(name, __VA_ARGS__); SEE(wasm_i64x2_##name##_i32x4(__VA_ARGS__)); \
  SEE(wasm_u64x2_##name##_u32x4(__VA_ARGS__))
#define FLOATS(name) SEE(wasm_f32x4_##name(f, g)); SEE(wasm_f64x2_##name(d, e))

volatile v128_t left = {0x7fff8000, -3, 0x01020304, 0}, right = {0x00028001, 9, 0x8a0b0c0d, 0x7f11ff80};
volatile __f32x4 singles[2] = {{1.5f, -2.25f, 3e9f, -0.0f}, {4, 0.25f, -1, 0}};
volatile __f64x2 doubles[2] = {{-2.5, 1e10}, {-7, 3e9}};
volatile int amount = 37;
unsigned char memory[32] = {3, 141, 59, 26, 53, 58, 97, 93, 238, 46, 26, 43, 38, 32, 79, 50, 28, 84};

int main(void) {
  v128_t a = left, b = right, f = singles[0], g = singles[1], d = doubles[0], e = doubles[1];
  int n = amount;
  LANES(all_true, a); LANES(all_true, b); LANES(bitmask, b); SEE(wasm_v128_any_true(a)); SEE(wasm_v128_any_true(a & ~left));
  SEE(wasm_v128_bitselect(a, b, f)); SEE(wasm_v128_andnot(a, b));
  report("tests");
  LANES(abs, b); LANES(neg, b); LANES(shl, a, n); LANES(shr, b, n); UNSIGNED(shr, b, n); UNSIGNED(avgr, a, b);
  NARROW(add_sat, a, b); NARROW(sub_sat, a, b); UNSIGNED(add_sat, a, b); UNSIGNED(sub_sat, a, b);
  SEE(wasm_i8x16_popcnt(b)); SEE(wasm_i16x8_q15mulr_sat(a, b)); SEE(wasm_i32x4_dot_i16x8(a, b));
  report("arithmetic");
  TO_LONGS(extend_low, b); TO_LONGS(extend_high, b); TO_LONGS(extmul_low, a, b); TO_LONGS(extmul_high, f, b);
  WIDENING(extadd_pairwise, b);
  SEE(wasm_i8x16_narrow_i16x8(a, b)); SEE(wasm_u8x16_narrow_i16x8(a, b));
  SEE(wasm_i16x8_narrow_i32x4(a, b)); SEE(wasm_u16x8_narrow_i32x4(a, b));
  report("widths");
  FLOATS(min); FLOATS(max); FLOATS(pmin); FLOATS(pmax);
  SEE(wasm_i32x4_trunc_sat_f32x4(f)); SEE(wasm_u32x4_trunc_sat_f32x4(f));
  SEE(wasm_i32x4_trunc_sat_f64x2_zero(d)); SEE(wasm_u32x4_trunc_sat_f64x2_zero(e));
  SEE(wasm_f64x2_convert_low_i32x4(a)); SEE(wasm_f64x2_convert_low_u32x4(a));
  SEE(wasm_f32x4_demote_f64x2_zero(d)); SEE(wasm_f64x2_promote_low_f32x4(f));
  report("floats");
  SEE(wasm_i8x16_swizzle(a, b)); SEE(wasm_i8x16_shuffle(a, b, 31, 0, 2, 17, 4, 4, 9, 30, 1, 16, 3, 8, 27, 26, 5, 15));
  SEE(wasm_i32x4_shuffle(a, b, 7, 1, 4, 2)); SEE(wasm_i8x16_extract_lane(b, 11)); SEE(wasm_i16x8_replace_lane(a, 3, n));
  report("lanes");
  unsigned char *at = memory + n % 4;
  SEE(wasm_v128_load8_splat(at)); SEE(wasm_v128_load16_splat(at)); SEE(wasm_v128_load32_splat(at));
  SEE(wasm_v128_load64_splat(at)); SEE(wasm_v128_load32_zero(at)); SEE(wasm_v128_load64_zero(at));
  SEE(wasm_i16x8_load8x8(at)); SEE(wasm_u32x4_load16x4(at)); SEE(wasm_i64x2_load32x2(at));
  SEE(wasm_v128_load16_lane(at, a, 5));
  wasm_v128_store32_lane(at, b, 2);
  mix(memory, sizeof memory);
  report("memory");
  SEE(across((Pair){n, 2}, (Eight){1, 2, 3, 4, 5, 6, 7, n}, a, n, a + 5));
  report("calls");
}
#endif
