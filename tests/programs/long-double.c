// targets: x86_64
#include <math.h>
#include <stdio.h>

static volatile long double one = 1, three = 3, huge = 18446744073709551615.0L, nothing = NAN;
static volatile unsigned long long all_ones = -1;

int main(void) {
  printf("%La %La %La %La\n", one / three, one - three, -three * three, sqrtl(three));
  printf("%llu %lld %d %.0Lf\n", (unsigned long long)huge, (long long)(-8 / three), (int)(8 / three), (long double)all_ones);
  printf("%a %a\n", (double)(one / three), (float)(one / three));
  printf("%d%d%d%d%d\n", one < three, one >= three, nothing == nothing, nothing != one, nothing < one);
  long double sum = 0;
  for (int i = 1; i < 30; i++) sum += i & 1 ? one / i : -fabsl(three / i);
  printf("%La\n", sum);
}
