// Microsoft's convention, called from each side. The peer is clang's build of the same functions.
// targets: x86_64
// peer: -DPEER

#include <stdio.h>

#define WIN64 __attribute__((ms_abi, noinline))

struct three { char bytes[3]; };
struct pair { float x, y; };
struct large { long long words[3]; };

#ifdef PEER
#define OWN(name) peer_##name
#define OTHER(name) name
#else
#define OWN(name) name
#define OTHER(name) peer_##name
#endif

WIN64 double OTHER(mixed)(int, double, struct pair, float, struct three, double);
WIN64 struct large OTHER(grown)(struct large, int);
WIN64 double OTHER(sum)(int, ...);

WIN64 double OWN(mixed)(int a, double b, struct pair c, float d, struct three e, double f) {
  // This call may change registers that a Windows caller expects to keep.
  printf("mixed ");
  return a + b * 2 + c.x * 3 + c.y * 4 + d * 5 + e.bytes[2] * 6 + f * 7;
}

WIN64 struct large OWN(grown)(struct large value, int by) {
  for (int index = 0; index < 3; index++) value.words[index] += by;
  return value;
}

WIN64 double OWN(sum)(int count, ...) {
  __builtin_ms_va_list rest;
  __builtin_ms_va_start(rest, count);
  double total = 0;
  while (count--) total += __builtin_va_arg(rest, double) * __builtin_va_arg(rest, int);
  return total;
}

void OTHER(drive)(double);

void OWN(drive)(double kept) {
  struct large before = {{1, 2, 3}};
  double first = OTHER(mixed)(1, 2, (struct pair){3, 4}, 5, (struct three){{0, 0, 6}}, 7) + kept;
  struct large after = OTHER(grown)(before, 10);
  printf("%g %lld %lld %g\n", first * kept, before.words[2], after.words[2], OTHER(sum)(3, .5, 2, .5, 4, .5, 6));
}

#ifndef PEER
int main(void) {
  drive(2);
  peer_drive(3);
}
#endif
