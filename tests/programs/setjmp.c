// targets: x86_64 aarch64 armv7 riscv64
// Values from before setjmp survive, although the path to longjmp needs stack slots of its own.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf buffer;
static volatile int seed = 3;

__attribute__((noinline)) static void leave(int depth) {
  if (depth == 0) longjmp(buffer, 7);
  if (seed) leave(depth - 1);
  seed++;
}

int main(void) {
  double a = seed * 1.5, b = seed * 2.5;
  int c = seed * 11;
  if (setjmp(buffer)) {
    printf("%g %g %d\n", a, b, c);
    return 0;
  }
  double d = seed * 7.5, e = seed * 9.5;
  puts("leaving");
  printf("%g %g\n", d, e);
  leave(5);
  return 1;
}
