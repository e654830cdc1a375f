// Each way of using `setjmp` that needs values to survive, or frames to be told apart.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static jmp_buf outer;
static volatile int seed = 3;

APART static int next(void) { return seed++; }
APART static double fail(jmp_buf to, int value) {
  volatile char room[1000] = {1};
  longjmp(to, value * room[0]);
}

// The values are made before `setjmp`, and read only after the jump.
APART static void keeps(int wanted) {
  int a = next(), b = next() * a;
  double c = a / 4.0;
  if (wanted) {
    long long d = next() + 5000000000;
    if (setjmp(outer)) {
      printf("kept %d %d %g %lld\n", a, b, c, d);
      return;
    }
  }
  printf("%g\n", fail(outer, next()));
}

APART static void in_a_loop(void) {
  volatile int total = 0;
  for (int turn = 0; turn < 20000; turn++) {
    int before = next();
    jmp_buf first, second;
    if (setjmp(first) == 0) {
      if (setjmp(second) == 0) fail(turn % 3 ? first : second, 0);
      total += 100;
    }
    total += before & 7;
  }
  printf("%d\n", total);
}

// Every frame has a `setjmp` of the same number.
APART static int nested(int depth, jmp_buf *target) {
  jmp_buf own;
  int value = setjmp(own);
  if (value) return 100 * depth + value;
  if (depth == 5) fail(*target, 7);
  return 1000 + nested(depth + 1, depth == 2 ? &own : target);
}

APART static void grows(void) {
  volatile int turns = 0;
  setjmp(outer);
  volatile char *room = __builtin_alloca(10000 + turns);
  *room = 1;
  if (++turns < 5000) fail(outer, 1);
  printf("%d\n", turns);
}

static int compare(const void *a, const void *b) { return fail(outer, *(int *)a + *(int *)b); }

int main(void) {
  keeps(1);
  in_a_loop();
  printf("%d\n", nested(0, NULL));
  grows();
  int pair[2] = {20, 22};
  switch (setjmp(outer)) {
  case 0:
    qsort(pair, 2, sizeof *pair, compare);
    return 1;
  case 42:
    puts("out of qsort");
  }
}
