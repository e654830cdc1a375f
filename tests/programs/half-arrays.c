// targets: aarch64
// peer: -DPEER
// With the float registers used up, a struct of halves goes on the stack as it lies in memory.
#include <stdio.h>

typedef struct { _Float16 v[4]; } Halves;
#define PARAMETERS double a, double b, double c, double d, double e, double f, Halves h, _Float16 last

float ours(PARAMETERS), clangs(PARAMETERS);
void call_ours(void);

#ifdef PEER
float clangs(PARAMETERS) { return h.v[0] + 10.f * h.v[1] + 100.f * h.v[2] + 1000.f * h.v[3] + last; }
void call_ours(void) { printf("%g\n", ours(0, 0, 0, 0, 0, 0, (Halves){{4, 3, 2, 1}}, .25)); }
#else
float ours(PARAMETERS) { return h.v[0] + 10.f * h.v[1] + 100.f * h.v[2] + 1000.f * h.v[3] + last; }
int main(void) {
  printf("%g\n", clangs(0, 0, 0, 0, 0, 0, (Halves){{1, 2, 3, 4}}, .5));
  call_ours();
}
#endif
