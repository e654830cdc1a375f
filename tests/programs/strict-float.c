// targets: x86_64 aarch64 armv7 riscv64
// cflags: -Xclang -fexperimental-strict-floating-point -ffp-model=strict
// Operations raise the exceptions that IEEE 754 gives them and no others, even if nothing reads the result.
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#define SHOW(expression) (feclearexcept(FE_ALL_EXCEPT), (void)(expression), show(#expression))

static void show(const char *text) {
  int raised = fetestexcept(FE_ALL_EXCEPT);
  printf("%s:%s%s%s\n", text, raised & FE_INVALID ? " invalid" : "", raised & FE_DIVBYZERO ? " zero" : "",
         raised & FE_INEXACT ? " inexact" : "");
}

typedef float Three __attribute__((ext_vector_type(3)));

volatile double unknown = NAN, one = 1, zero = 0, huge = 0x1p63, large = 0x1p32;
volatile long double long_unknown = NAN;
volatile unsigned long long odd = 1;
volatile Three ones = 1, tiny = 0x1p-140f, vector;

int main(void) {
  SHOW(unknown < one);
  SHOW(unknown == one);
  SHOW(isless(unknown, one));
  SHOW(one < huge);
  SHOW(long_unknown >= 1);
  SHOW(isgreater(long_unknown, 1.0L));
  SHOW(one / zero);
  SHOW((unsigned long long)one);
  SHOW((unsigned long long)huge);
  SHOW((unsigned)large);
  SHOW((short)large);
  SHOW((long double)odd);
  SHOW(vector = ones / ones);
  vector = tiny + tiny;
  printf("%a %llx\n", vector.z, (unsigned long long)huge);
  printf("%d %d\n", isless(long_unknown, 1.0L), !isgreaterequal(long_unknown, 1.0L));
}
