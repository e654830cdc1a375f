// Runs single instructions for `behaviour.rs`. It reads cases from one file, and writes what each leaves to another.

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// The cells and the bits of the flags are those of `machine/semantics`.
enum { FLAGS = 1, GENERAL = 8, VECTOR = 40, PRIVATE = 104, CELLS = 128, ARENA_BYTES = 256 };
#define ARENA ((void *)0x7FFF0000)

struct {
  uint8_t code[16];
  uint64_t cells[CELLS];
  uint8_t arena[ARENA_BYTES];
} example;

// `run` loads every register, jumps to `slot`, and stores them all again.
extern uint8_t slot[16];
void run(void);
uint64_t general[32], vectors[64], status, control, own_stack;

#define SLOT(jump) \
    ".section .slot, \"awx\"\n .balign 4096\n .globl slot\n slot: .zero 16\n" jump " back\n .balign 4096\n .text\n"

#if defined __x86_64__
static const int FLAG_BITS[] = {0, 6, 7, 11, 2};
_Alignas(16) uint8_t x87[512];
#define NUMBERED(text) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" text "\n .endr\n"
#define NAMED(text) \
    ".set n, 0\n .irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n" \
    text "\n .set n, n + 8\n .endr\n"
__asm__(SLOT("jmp") "run:\n"
        ".irp r, rbx,rbp,r12,r13,r14,r15\n push %\\r\n .endr\n mov %rsp, own_stack(%rip)\n"
        "fxrstor x87(%rip)\n" NUMBERED("vmovups vectors + 32 * \\n(%rip), %ymm\\n") "push status(%rip)\n popfq\n"
        NAMED("mov general + n(%rip), %\\r") "jmp slot\n back:\n" NAMED("mov %\\r, general + n(%rip)")
        "mov own_stack(%rip), %rsp\n pushfq\n pop status(%rip)\n" NUMBERED("vmovups %ymm\\n, vectors + 32 * \\n(%rip)")
        "fxsave x87(%rip)\n fninit\n .irp r, r15,r14,r13,r12,rbp,rbx\n pop %\\r\n .endr\n ret");
#elif defined __aarch64__
static const int FLAG_BITS[] = {29, 30, 31, 28};
#define AT(name) "adrp x0, " name "\n add x0, x0, :lo12:" name "\n"
#define NUMBERED(text) \
    ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n" text "\n .endr\n"
#define VECTORS(op) AT("vectors") op " q0, [x0]\n" NUMBERED(op " q\\n, [x0, 16 * \\n]") op " q31, [x0, 496]\n"
// The thread pointer keeps x0 while that addresses the others.
__asm__(SLOT("b") "run:\n sub sp, sp, 512\n" NUMBERED("str x\\n, [sp, 8 * \\n]\n str d\\n, [sp, 256 + 8 * \\n]")
        "mrs x1, tpidr_el0\n str x1, [sp]\n" AT("own_stack") "mov x1, sp\n str x1, [x0]\n" VECTORS("ldr")
        AT("status") "ldr x1, [x0]\n msr nzcv, x1\n" AT("general") "ldr x1, [x0, 248]\n mov sp, x1\n"
        NUMBERED("ldr x\\n, [x0, 8 * \\n]") "ldr x0, [x0]\n b slot\n back:\n msr tpidr_el0, x0\n" AT("general")
        NUMBERED("str x\\n, [x0, 8 * \\n]") "mrs x1, tpidr_el0\n str x1, [x0]\n mov x1, sp\n str x1, [x0, 248]\n"
        AT("status") "mrs x1, nzcv\n str x1, [x0]\n" VECTORS("str") AT("own_stack") "ldr x1, [x0]\n mov sp, x1\n"
        "ldr x1, [sp]\n msr tpidr_el0, x1\n" NUMBERED("ldr x\\n, [sp, 8 * \\n]\n ldr d\\n, [sp, 256 + 8 * \\n]")
        "add sp, sp, 512\n ret");
#elif defined __riscv
static const int FLAG_BITS[] = {};
#define EACH(names, text) ".set n, 0\n .irp r, " names "\n" text "\n .set n, n + 8\n .endr\n"
#define GENERALS(op) EACH("a0,a1,a2,a3,a4,a5,a6,a7,t0,t1,t2,t3,t4,t5,s0,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11,t6,ra,sp", \
    op " \\r, n(gp)")
#define FLOATS(op) EACH("fa0,fa1,fa2,fa3,fa4,fa5,fa6,fa7,ft0,ft1,ft2,ft3,ft4,ft5,ft6,ft7,ft8,ft9,ft10,ft11," \
    "fs0,fs1,fs2,fs3,fs4,fs5,fs6,fs7,fs8,fs9,fs10,fs11", op " \\r, n(gp)")
uint64_t own_general[32], own_floats[32];
// No instruction under test names gp, so that addresses the others.
__asm__(".option norelax\n" SLOT("j") "run:\n sd gp, own_stack, t0\n"
        "lla gp, own_general\n" GENERALS("sd") "lla gp, own_floats\n" FLOATS("fsd") "lla gp, vectors\n" FLOATS("fld")
        "lla gp, general\n" GENERALS("ld") "jump slot, gp\n back:\n lla gp, general\n" GENERALS("sd")
        "lla gp, vectors\n" FLOATS("fsd") "lla gp, own_floats\n" FLOATS("fld") "lla gp, own_general\n" GENERALS("ld")
        "ld gp, own_stack\n ret");
#else
static const int FLAG_BITS[] = {29, 30, 31, 28};
#define AT(name) "movw r0, :lower16:" name "\n movt r0, :upper16:" name "\n"
#define NUMBERED(op) ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14\n" op " r\\n, [r0, 8 * \\n]\n .endr\n"
#define VECTORS(op) AT("vectors") op " r0!, {d0-d15}\n" op " r0, {d16-d31}\n"
// The register that a thread may write keeps r0 while that addresses the others.
__asm__(".arm\n .fpu neon\n" SLOT("b") ".type run, %function\n run:\n push {r4-r12, lr}\n vpush {d8-d15}\n"
        AT("own_stack") "str sp, [r0]\n" VECTORS("vldm") AT("control") "ldr r1, [r0]\n vmsr fpscr, r1\n"
        AT("status") "ldr r1, [r0]\n msr APSR_nzcvq, r1\n" AT("general") NUMBERED("ldr") "ldr r0, [r0]\n b slot\n"
        "back:\n mcr p15, 0, r0, c13, c0, 2\n" AT("general") NUMBERED("str")
        "mrc p15, 0, r1, c13, c0, 2\n str r1, [r0]\n"
        AT("status") "mrs r1, apsr\n str r1, [r0]\n" AT("control") "vmrs r1, fpscr\n str r1, [r0]\n" VECTORS("vstm")
        AT("own_stack") "ldr sp, [r0]\n vpop {d8-d15}\n pop {r4-r12, pc}");
#endif

enum { FLAG_COUNT = sizeof FLAG_BITS / sizeof *FLAG_BITS };

static void enter(const uint64_t *cells) {
  memcpy(general, cells + GENERAL, sizeof general);
  memcpy(vectors, cells + VECTOR, sizeof vectors);
  control = cells[PRIVATE];
  status = 0;
  for (int flag = 0; flag < FLAG_COUNT; flag++) status |= (cells[FLAGS] >> flag & 1) << FLAG_BITS[flag];
#ifdef __x86_64__
  // The usual control words, and four registers on the stack.
  memcpy(x87, (uint16_t[16]){[0] = 0x37F, [2] = 0x0F, [12] = 0x1F80}, 32);
  memcpy(x87 + 32, cells + PRIVATE + 4, 4 * 16);
#endif
}

static void leave(uint64_t *cells) {
  memcpy(cells + GENERAL, general, sizeof general);
  memcpy(cells + VECTOR, vectors, sizeof vectors);
  cells[FLAGS] = 0;
  for (int flag = 0; flag < FLAG_COUNT; flag++) cells[FLAGS] |= (status >> FLAG_BITS[flag] & 1) << flag;
#ifdef __x86_64__
  memcpy(cells + PRIVATE + 4, x87 + 32, 2 * 16);
#else
  // The simulator keeps no exception flags.
  cells[PRIVATE] = control & 0xF0000000;
#endif
}

int main(int count, char **words) {
  if (count != 3) return 2;
  FILE *input = fopen(words[1], "rb"), *output = fopen(words[2], "wb");
  void *arena = mmap(ARENA, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!input || !output || arena != ARENA) return 2;
  while (fread(&example, sizeof example, 1, input) == 1) {
    if (memcmp(slot, example.code, sizeof slot) != 0) {
      memcpy(slot, example.code, sizeof slot);
      __builtin___clear_cache((char *)slot, (char *)slot + sizeof slot);
    }
    memcpy(arena, example.arena, ARENA_BYTES);
    enter(example.cells);
    run();
    leave(example.cells);
    memcpy(example.arena, arena, ARENA_BYTES);
    fwrite(&example, sizeof example, 1, output);
  }
  return fclose(output) != 0;
}
