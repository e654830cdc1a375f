#include <stdio.h>

enum { ADD, TRIPLE, LOOP, STOP };

__attribute__((noinline)) int interpret(const unsigned char *code, int turns) {
  static void *const handlers[] = {&&add, &&triple, &&loop, &&stop};
  const unsigned char *next = code;
  int value = 0;
  goto *handlers[*next++];
add:
  value += *next++;
  goto *handlers[*next++];
loop:
  if (--turns) next = code;
  goto *handlers[*next++];
triple:
  value *= 3;
  goto *handlers[*next++];
stop:
  return value;
}

// A table of distances needs no relocations, which shared libraries like.
__attribute__((noinline)) int interpret_by_distance(const unsigned char *code) {
  static const int distances[] = {&&add - &&triple, 0, &&stop - &&triple, &&stop - &&triple};
  int value = 0;
  goto *(&&triple + distances[*code++]);
add:
  value += *code++;
  goto *(&&triple + distances[*code++]);
triple:
  value *= 3;
  goto *(&&triple + distances[*code++]);
stop:
  return value;
}

int main(void) {
  static const unsigned char code[] = {ADD, 5, TRIPLE, ADD, 1, LOOP, TRIPLE, STOP};
  printf("%d %d\n", interpret(code, 1), interpret(code, 6));
  printf("%d\n", interpret_by_distance(code));
}
