// Prints seeded random values with seeded random directives. The system's C library says what is right.
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static unsigned long long state = 88172645463325252ULL;

static unsigned long long next(void) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

static const char *directive(const char *modifier, const char *letters) {
  static char text[32];
  char *end = text;
  *end++ = '%';
  for (const char *flag = "-+ #0"; *flag; flag++)
    if (next() % 4 == 0) *end++ = *flag;
  if (next() % 2) end += sprintf(end, "%d", (int)(next() % 25) + 1);
  if (next() % 2) end += sprintf(end, ".%d", (int)(next() % 22));
  sprintf(end, "%s%c", modifier, letters[next() % strlen(letters)]);
  return text;
}

static void show(const char *format, ...) {
  char text[400];
  va_list list;
  va_start(list, format);
  int length = vsnprintf(text, sizeof text, format, list);
  va_end(list);
  printf("%s [%s] %d\n", format, text, length);
}

int main(void) {
  static const double edges[] = {0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.9999999, 1e-5, 1e23, DBL_MAX, DBL_MIN, 5e-324, INFINITY, NAN};
  for (int turn = 0; turn < 1500; turn++) {
    unsigned long long bits = next(), small = bits >> next() % 64;
    double any;
    memcpy(&any, &bits, sizeof any);
    show(directive("", "diuoxX"), (int)small);
    show(directive(turn % 2 ? "hh" : "h", "dux"), (int)small);
    show(directive("ll", "diuoxX"), small);
    show(directive("", "aAeEfFgG"), any);
    show(directive("", "aefg"), (double)(int)small / 1000);
    show(directive("", "aefgG"), edges[turn % (sizeof edges / sizeof *edges)]);
    show(directive("", "s"), "some text");
  }
  show("%*d|%-*d|%.*f|%c|%%|%5c|%p", -4, 1, 3, 2, -1, 0.25, 'x', 'y', (void *)0);
}
