// Older versions of wasi-libc lack what the stack protector needs.
#include <stdint.h>
#include <stdlib.h>

__attribute__((weak)) uintptr_t __stack_chk_guard = 0x600d1dea;

__attribute__((weak)) void __stack_chk_fail(void) { abort(); }
