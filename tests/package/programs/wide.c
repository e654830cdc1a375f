// What compiler-rt would do: 128-bit integers and floats, and 16-bit floats. The system's routines say what is right.
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 u128;
#ifdef __x86_64__
typedef __float128 quad;
#else
typedef long double quad;
#endif

static unsigned long long state = 2463534242;

static unsigned long long next(void) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

static u128 any_integer(void) {
  u128 high = next(), bits = high << 64 | next();
  bits >>= next() % 128;
  return next() % 2 ? bits : bits << next() % 128;
}

static quad any_quad(void) {
  static const int fields[] = {0, 1, 100, 8190, 15300, 16240, 16360, 16383, 16383, 16384, 16400, 17400, 32766, 32767};
  u128 bits = any_integer() << 16 >> 16, field = fields[next() % 14];
  if (next() % 8 == 0) bits = 0;
  bits |= field << 112 | (u128)(next() % 2) << 127;
  quad value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#define SHOW(type, expression) \
  do { \
    type value = expression; \
    unsigned long long words[2] = {0}; \
    if (value == value) memcpy(words, &value, sizeof value); \
    printf(#expression " %llx %llx\n", words[1], words[0]); \
  } while (0)

int main(void) {
  for (int turn = 0; turn < 2000; turn++) {
    quad a = any_quad(), b = turn % 16 ? any_quad() : -a;
    u128 m = any_integer(), n = any_integer() | 1;
    SHOW(quad, a + b);
    SHOW(quad, a - b);
    SHOW(quad, a * b);
    SHOW(quad, a / b);
    SHOW(int, (a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a != b));
    SHOW(double, a);
    SHOW(float, a);
    SHOW(quad, (double)b);
    SHOW(quad, m);
    SHOW(quad, (int)m);
    SHOW(double, m);
    SHOW(float, (__int128)m);
    SHOW(u128, (double)(m >> 1));
    SHOW(long long, (quad)(long long)m / 3);
    SHOW(u128, m / n);
    SHOW(__int128, (__int128)m % (__int128)n);
#ifdef __FLT16_MAX__
    SHOW(_Float16, (double)a);
    SHOW(float, (_Float16)((int)m / 1e9f / 1e3f));
#endif
  }
}
