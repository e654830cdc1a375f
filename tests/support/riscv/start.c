// What picolibc leaves to the board, for a program that qemu-riscv32 runs as a Linux process.

#include <elf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WRITE = 64, EXIT = 93 };

static long system_call(long number, long first, long second, long third) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

static char pending[4096];
static int pending_count;

static int flush(FILE *file) {
  system_call(WRITE, 1, (long)pending, pending_count);
  pending_count = 0;
  return 0;
}

static int put(char byte, FILE *file) {
  if (pending_count == sizeof pending) flush(file);
  pending[pending_count++] = byte;
  return (unsigned char)byte;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
FILE *const stdout = &console, *const stderr = &console;

void _exit(int status) {
  flush(stdout);
  for (;;) system_call(EXIT, status, 0, 0);
}

int getpid(void) { return 1; }
int kill(int process, int signal) { _exit(128 + signal); }

// This version of picolibc lacks the first two, and its `fma` rounds twice.
double roundeven(double x) { return rint(x); }
float roundevenf(float x) { return rintf(x); }
double fma(double x, double y, double z) { return (long double)x * y + z; }

void *sbrk(ptrdiff_t more) {
  static _Alignas(16) char heap[1 << 24];
  static size_t used;
  used += more;
  return used > sizeof heap ? (void *)-1 : heap + used - more;
}

static void set_up_thread(void) {
  extern const Elf32_Ehdr __ehdr_start;
  static _Alignas(4096) char block[1 << 16];
  const Elf32_Phdr *segments = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  for (int index = 0; index < __ehdr_start.e_phnum; index++) {
    if (segments[index].p_type == PT_TLS) memcpy(block, (void *)segments[index].p_vaddr, segments[index].p_filesz);
  }
  __asm__ volatile("mv tp, %0" : : "r"(block));
}

int main(int, char **);
void __libc_init_array(void);

__attribute__((used)) static void start(long *stack) {
  set_up_thread();
  __libc_init_array();
  exit(main(stack[0], (char **)&stack[1]));
}

__attribute__((naked)) void _start(void) { __asm__("mv a0, sp\n tail start"); }

// There is one thread, so nothing can come between a load and a store.
#define UPDATE(NAME, BYTES, TYPE, VALUE) \
  TYPE NAME##_##BYTES(TYPE *place, TYPE operand) __asm__("__atomic_" #NAME "_" #BYTES); \
  TYPE NAME##_##BYTES(TYPE *place, TYPE operand) { \
    TYPE old = *place; \
    *place = VALUE; \
    return old; \
  }

#define ATOMICS(BYTES, TYPE) \
  UPDATE(exchange, BYTES, TYPE, operand) \
  UPDATE(store, BYTES, TYPE, operand) \
  UPDATE(fetch_add, BYTES, TYPE, old + operand) \
  UPDATE(fetch_sub, BYTES, TYPE, old - operand) \
  UPDATE(fetch_and, BYTES, TYPE, old & operand) \
  UPDATE(fetch_or, BYTES, TYPE, old | operand) \
  UPDATE(fetch_xor, BYTES, TYPE, old ^ operand) \
  UPDATE(fetch_nand, BYTES, TYPE, ~(old & operand)) \
  TYPE load_##BYTES(TYPE *place) __asm__("__atomic_load_" #BYTES); \
  TYPE load_##BYTES(TYPE *place) { return *place; } \
  _Bool compare_##BYTES(TYPE *place, TYPE *expected, TYPE next) __asm__("__atomic_compare_exchange_" #BYTES); \
  _Bool compare_##BYTES(TYPE *place, TYPE *expected, TYPE next) { \
    _Bool is_equal = *place == *expected; \
    *expected = *place; \
    if (is_equal) *place = next; \
    return is_equal; \
  }

ATOMICS(1, unsigned char)
ATOMICS(2, unsigned short)
ATOMICS(4, unsigned)
ATOMICS(8, unsigned long long)
