// targets: x86_64 aarch64 armv7 riscv64
// Sections that the source names hold just their members, whichever way they are named.
#include <stdio.h>

__attribute__((section("row"), used)) const short first = 1, nothing[0] = {};
__attribute__((section("row"), used, retain)) const short last = 2;

#pragma clang section data = "set" bss = "unset" rodata = "fixed"
char three[3] = {1}, five[5];
const char seven[7] = {1};
#pragma clang section data = "" bss = "" rodata = ""

#define SIZE(name) ({ extern char __start_##name[], __stop_##name[]; (int)(__stop_##name - __start_##name); })

int main(void) { printf("%d %d %d %d\n", SIZE(row), SIZE(set), SIZE(unset), SIZE(fixed)); }
