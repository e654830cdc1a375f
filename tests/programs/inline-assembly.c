// targets: x86_64 aarch64 armv7 riscv64 riscv32

#include "../c/programs/assembly.c"
