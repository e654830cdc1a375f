// peer: -DPEER
// Constructors by priority, weak symbols, aliases, and data that points into other data.
#include <stdio.h>

#ifdef PEER
int replaced(void) { return 2; }
int replaced_data = 20, elsewhere[3] = {4, 5, 6};
#else
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) int kept(void) { return 3; }
__attribute__((weak)) int replaced_data = 10, absent(void);
extern int elsewhere[3];

int original(int x) { return x + 1; }
int other_name(int) __attribute__((alias("original")));
int zeroes[1000], *const volatile pointers[] = {&elsewhere[2], &zeroes[999]};
extern int same_zeroes[1000] __attribute__((alias("zeroes")));

__attribute__((constructor(300))) static void second(void) { puts("second"); }
__attribute__((constructor)) static void third(void) { puts("third \"quoted\" \\ \303\251"); }
__attribute__((constructor(200))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(void) {
  printf("%d %d %d %d\n", replaced(), kept(), replaced_data, absent ? absent() : -1);
  same_zeroes[999] = other_name(8);
  printf("%d %d %d\n", *pointers[0], *pointers[1], zeroes[0]);
}
#endif
