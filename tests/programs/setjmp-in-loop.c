// targets: x86_64 aarch64 armv7 riscv64
// A variable that is set once before setjmp survives, although the loop goes on to compute its value again.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf buffer;
static volatile int turn;

int main(void) {
  double kept;
  for (;;) {
    double fresh = ++turn * 1.5;
    if (turn == 1) {
      kept = fresh;
      if (setjmp(buffer)) break;
    }
    puts("again");
    printf("%g\n", fresh);
    if (turn == 2) longjmp(buffer, 1);
  }
  printf("%g\n", kept);
}
