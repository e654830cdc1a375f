// Operands, ties, clobbers and `asm goto`. `programs/inline-assembly.c` gives the same file to clang's front end.

#include <stdio.h>

#if defined __x86_64__
#define ADD "addl %2, %0"
#define ADD_CONSTANT "addl %1, %0"
#define LOAD "movl %1, %0"
#define IF_ZERO "testl %0, %0; jz %l1"
#define SPOIL "xorl %%ebx, %%ebx" ::: "rbx", "cc"
#define COUNT "1: addl $3, %0; decl %1; jnz 1b"
#elif defined __aarch64__
#define ADD "add %w0, %w1, %w2"
#define ADD_CONSTANT "add %w0, %w0, %1"
#define LOAD "ldr %w0, %1"
#define IF_ZERO "cbz %w0, %l1"
#define SPOIL "mov x19, xzr" ::: "x19"
#define COUNT "1: add %w0, %w0, #3; subs %w1, %w1, #1; b.ne 1b"
#elif defined __arm__
#define ADD "add %0, %1, %2"
#define ADD_CONSTANT "add %0, %0, %1"
#define LOAD "ldr %0, %1"
#define IF_ZERO "cmp %0, #0; beq %l1"
#define SPOIL "mov r4, #0" ::: "r4"
#define COUNT "1: add %0, %0, #3; subs %1, %1, #1; bne 1b"
#elif defined __riscv
#define ADD "add %0, %1, %2"
#define ADD_CONSTANT "addi %0, %0, %1"
#define LOAD "lw %0, %1"
#define IF_ZERO "beqz %0, %l1"
#define SPOIL "li s1, 0" ::: "s1"
#define COUNT "1: addi %0, %0, 3; addi %1, %1, -1; bnez %1, 1b"
#endif

#ifdef ADD
__attribute__((noinline)) static int is_zero(int value) {
  __asm__ goto(IF_ZERO : : "r"(value) : "cc" : zero);
  return 0;
zero:
  return 1;
}

__attribute__((noinline)) static void spoil(void) { __asm__ volatile(SPOIL); }

static volatile int cell = 30;

int main(void) {
  int loaded, sum, total = 0, turns = 5;
  __asm__(LOAD : "=r"(loaded) : "m"(cell));
  __asm__(ADD : "=r"(sum) : "0"(loaded), "r"(turns) : "cc");
  __asm__(ADD_CONSTANT : "+r"(sum) : "i"(7) : "cc");
  spoil();
  __asm__(COUNT : "+r"(total), "+r"(turns) : : "cc");
  printf("%d %d %d %d %d\n", loaded, sum, total, is_zero(turns), is_zero(sum));
}
#else
int main(void) {
  // WebAssembly takes only statements without instructions.
  int sum = 42;
  __asm__("" : "+r"(sum));
  printf("30 %d 15 1 0\n", sum);
}
#endif
