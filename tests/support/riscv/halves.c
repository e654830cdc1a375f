// Conversions of 16-bit floats, which libgcc has for RISC-V only from GCC 13 on.

#include <math.h>

typedef unsigned short Bits;
#define AS(TYPE, VALUE) __builtin_bit_cast(TYPE, VALUE)

typedef struct {
  int fraction_bits, bias;
} Format;

static const Format HALF = {10, 15}, BRAIN = {7, 127};

static Bits narrow(long double value, Format format) {
  int sign = signbit(value) ? 0x8000 : 0, infinity = (2 * format.bias + 1) << format.fraction_bits;
  if (value != value) return sign | infinity | 1 << (format.fraction_bits - 1);
  long double rest = sign ? -value : value;
  int exponent = 0;
  for (; rest >= 2 && exponent <= format.bias; exponent++) rest /= 2;
  for (; rest < 1 && exponent > 1 - format.bias; exponent--) rest *= 2;
  if (exponent > format.bias) return sign | infinity;
  rest *= 1 << format.fraction_bits;
  int units = rest;
  rest -= units;
  units += rest > 0.5 || (rest == 0.5 && units % 2);
  // The leading one adds the last step to the exponent, and so does a carry out of the fraction.
  return sign | (((exponent + format.bias - 1) << format.fraction_bits) + units);
}

float __extendhfsf2(_Float16 half) {
  unsigned bits = AS(Bits, half), sign = bits >> 15 << 31, shifted = (bits & 0x7FFF) << 13;
  if ((bits & 0x7C00) == 0x7C00) return AS(float, sign | 0x7F800000 | shifted);
  return AS(float, sign | AS(unsigned, AS(float, shifted) * 0x1p112f));
}

double __extendhfdf2(_Float16 half) { return __extendhfsf2(half); }
long double __extendhftf2(_Float16 half) { return __extendhfsf2(half); }
_Float16 __truncsfhf2(float value) { return AS(_Float16, narrow(value, HALF)); }
_Float16 __truncdfhf2(double value) { return AS(_Float16, narrow(value, HALF)); }
_Float16 __trunctfhf2(long double value) { return AS(_Float16, narrow(value, HALF)); }
__bf16 __truncsfbf2(float value) { return AS(__bf16, narrow(value, BRAIN)); }
__bf16 __truncdfbf2(double value) { return AS(__bf16, narrow(value, BRAIN)); }
