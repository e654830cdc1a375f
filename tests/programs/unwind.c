// targets: x86_64 aarch64 armv7 riscv64
// cflags: -fexceptions -fasynchronous-unwind-tables
// peer: -DPEER
// An unwinder passes through our frames, of every kind, and restores the registers that they saved.
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

void descend(int), unwind(void), touch(void *);

#ifdef PEER
static struct _Unwind_Exception exception;
static volatile int seed = 5;

static _Unwind_Reason_Code keep_going(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                      struct _Unwind_Exception *thrown, struct _Unwind_Context *context, void *data) {
  if (actions & _UA_END_OF_STACK) exit(2);
  return _URC_NO_REASON;
}

void unwind(void) { _Unwind_ForcedUnwind(&exception, keep_going, 0); }
void touch(void *memory) {}

struct kept { int a, b, c, d, e; };
static void arrived(struct kept *k) {
  printf("arrived with %d %d %d %d %d\n", k->a, k->b, k->c, k->d, k->e);
  exit(0);
}

int main(void) {
  struct kept k __attribute__((cleanup(arrived))) = {seed, seed * 2, seed * 3, seed * 4, seed * 5};
  descend(seed);
  _Exit(1);
}
#else
static volatile int noise = 100;

__attribute__((noinline)) static void saves_registers(void) {
  int a = noise, b = noise, c = noise, d = noise, e = noise, f = noise;
  unwind();
  noise = a, noise = b, noise = c, noise = d, noise = e, noise = f;
}

__attribute__((noinline)) static void realigns(void) {
  _Alignas(128) char memory[70000];
  touch(memory);
  saves_registers();
  touch(memory);
}

void descend(int size) {
  char *memory = __builtin_alloca(size);
  realigns();
  touch(memory);
}
#endif
