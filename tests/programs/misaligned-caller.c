// targets: x86_64
// peer: -DPEER
// A function that realigns the stack aligns its locals, its saved `...` and its calls, however it was entered.
#include <stdarg.h>
#include <stdio.h>

typedef float Floats __attribute__((vector_size(16)));
long low_bits(void *), frame_low_bits(void);

#ifdef PEER
long low_bits(void *p) { return (long)p & 15; }
long frame_low_bits(void) { return (long)__builtin_frame_address(0) & 15; }
// The call lacks the push that would align it, and passes its own arguments on.
__attribute__((naked)) void misaligned(int count, ...) { __asm__("call entry\n ret"); }
int main(void) { misaligned(2, (Floats){1, 2, 3, 4}, (Floats){10, 20, 30, 40}); }
#else
__attribute__((force_align_arg_pointer)) void entry(int count, ...) {
  va_list list;
  va_start(list, count);
  Floats sum = {0};
  while (count--) sum += va_arg(list, Floats);
  va_end(list);
  printf("%ld %ld %g\n", low_bits(&sum), frame_low_bits(), sum[3]);
}
#endif
