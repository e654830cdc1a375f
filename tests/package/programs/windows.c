// What Windows does its own way: a 4-byte `long`, a 2-byte `wchar_t`, and its own names for routines.
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

int main(void) {
  long pair[2] = {0, 99}, counts[2] = {0, 99};
  volatile double half = -2.5;
  char text[32];
  scanf("%ld", pair);
  printf("%ld %ld %ld %lu %lx%ln\n", pair[0], pair[1], -5L, ULONG_MAX, -1L, counts);
  printf("%ld %ld %I64d %I32d %Iu %zu\n", counts[0], counts[1], -5000000000LL, -1, (size_t)1 << 40, (size_t)1 << 33);

  errno = 0;
  long most = strtol("3000000000", 0, 10);
  fprintf(stdout, "%ld %d %lu %ld %ld\n", most, errno == ERANGE, strtoul("5000000000", 0, 10), atol("-7"), labs(-8));
  ldiv_t parts = ldiv(-7, 2);
  lldiv_t large = lldiv(-50000000001, 10);
  printf("%ld %ld %lld %lld %ld %lld\n", parts.quot, parts.rem, large.quot, large.rem, lround(half),
         _atoi64("9007199254740993"));

  wchar_t word[4] = {1, 1, 1, 1};
  sscanf("ab", "%ls", word);
  setlocale(LC_ALL, "");
  printf("%ls %d %d %ls %d\n", word, word[2], word[3], L"\U0001F600", (int)wcslen(L"\U0001F600"));

  int length = snprintf(text, 4, "%g", strtod("1.125", 0));
  printf("%s %d ", text, length);
  length = _snprintf(text, 2, "%s", "xyz");
  printf("%s %d %d %d\n", text, length, _stricmp("Ab", "aB"), fpclassify(half) == FP_NORMAL);

  time_t now;
  srand(1);
  printf("%d %d %g\n", rand(), time(&now) > 1600000000 && now > 1600000000, difftime(now + 2, now));
  fputs("end\n", stderr);
  assert(half > 0);
}
