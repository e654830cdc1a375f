// peer: -DPEER
// Both compilers build every function, and each calls the other's.
#include <stdarg.h>
#include <stdio.h>

#ifdef PEER
#define OWN(name) clang_##name
#define OTHER(name) ours_##name
#else
#define OWN(name) ours_##name
#define OTHER(name) clang_##name
#endif
#define BOTH(result, name, ...) result OTHER(name)(__VA_ARGS__); result OWN(name)(__VA_ARGS__)

typedef struct { int i; double d; } Mixed;
typedef struct { float x, y, z; } Floats;
typedef struct { char c[3]; } Tiny;
typedef struct { long long v[5]; } Big;
typedef int Lanes __attribute__((vector_size(16)));

BOTH(long long, integers, signed char a, unsigned short b, int c, long long d, int e, int f, int g, long long h, short i, _Bool j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + j;
}
BOTH(double, floats, float a, double b, float c, double d, double e, double f, double g, double h, float i, double j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}
BOTH(Mixed, mixed, Tiny t, Mixed m) { return (Mixed){m.i + t.c[2], m.d * t.c[0]}; }
BOTH(Floats, rotate, Floats f) { return (Floats){f.y, f.z, f.x}; }
BOTH(Big, big, int by, Big b) {
  for (int i = 0; i < 5; i++) b.v[i] *= by;
  return b;
}
BOTH(Lanes, lanes, Lanes a, int by, Lanes b) { return a * by - b; }
BOTH(long double, extended, int a, long double b, double c, long double d) { return a * b - c / d; }
BOTH(double, variadic, int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  double sum = 0;
  while (count--) {
    sum = 2 * sum + va_arg(list, int);
    sum += va_arg(list, double);
  }
  sum += va_arg(list, Big).v[4];
  sum += va_arg(list, long double);
  return sum + va_arg(again, int);
}

BOTH(void, call_other, void) {
  printf("%lld\n", OTHER(integers)(-1, 65535, 3, 1LL << 40, 5, 6, 7, -8, -9, 1));
  printf("%.2f\n", OTHER(floats)(1.5, 2, 3, 4, 5, 6, 7, 8, 9.25, 10));
  Mixed m = OTHER(mixed)((Tiny){{2, 3, 4}}, (Mixed){10, 1.25});
  Floats f = OTHER(rotate)((Floats){1, 2, 3});
  printf("%d %g %g %g %g\n", m.i, m.d, f.x, f.y, f.z);
  Big before = {{1, 2, 3, 4, 5}}, after = OTHER(big)(3, before);
  Lanes l = OTHER(lanes)((Lanes){1, 2, 3, 4}, 10, (Lanes){4, 3, 2, 1});
  printf("%lld %lld %d %d\n", before.v[4], after.v[4], l[0], l[3]);
  printf("%g\n", (double)OTHER(extended)(3, 2.5L, 1, 4));
  printf("%.2f\n", OTHER(variadic)(9, 1, .5, 2, 1., 3, 2., 4, 3., 5, 4., 6, 5., 7, 6., 8, 7., 9, 8., before, .25L));
}

#ifndef PEER
int main(void) {
  ours_call_other();
  clang_call_other();
}
#endif
