// Positions, wide strings, `%m` and allocating scans. The system's library says what is right.
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static void positions(void) {
  printf("[%3$s %1$d %2$.1f %1$#x %4$lld %%]\n", 255, 2.5, "three", -5000000000LL);
  printf("[%1$*2$.*3$f|%1$-*2$.0f|%4$hhd %4$d]\n", 3.14159, 8, 2, 300);
  int a = 0, b = 0;
  printf("%d ", sscanf("1 2 3", "%2$d %*d %1$d", &a, &b));
  printf("%d %d\n", a, b);
}

static void wide(void) {
  wchar_t word[8], letters[3] = {0}, copy[16];
  char bytes[16];
  printf("[%ls|%6.2ls|%-3lc|%S|%C]\n", L"wide", L"wide", L'w', L"big", L'c');
  int count = sscanf("word xyz", "%7ls %2lc", word, letters);
  printf("%d %ls %ls %zu\n", count, word, letters, wcslen(word));
  wcsncat(wcscat(wcscpy(copy, word), L"-"), L"plays", 4);
  printf("%ls %ls %ls %d %d\n", copy, wcschr(copy, 'r'), wcsrchr(copy, 'l'), wcscmp(copy, word) > 0,
         wcsncmp(copy, word, 4));
  errno = 0;
  count = snprintf(bytes, sizeof bytes, "%ls", L"\u00e9");
  printf("%d %d\n", count, errno == EILSEQ);
  printf("%d\n", setlocale(LC_ALL, "C.UTF-8") != 0);
  printf("[%ls|%.3ls|%4lc]\n", L"\u00e9\U0001F600", L"\u00e9\u00e9", L'\u20ac');
  sscanf("\u00e9\u20acz", "%2ls", word);
  printf("%x %x %x\n", word[0], word[1], word[2]);
  printf("%zu %zu ", mbstowcs(copy, "a\u00e9", 16), wcstombs(0, L"a\u00e9", 0));
  printf("%zu %s\n", wcstombs(bytes, copy, sizeof bytes), bytes);
}

static void allocating(void) {
  char *word, *set, *two;
  wchar_t *broad;
  int count = sscanf("one abcd e wide", "%ms %m[a-c]%2mc e %mls", &word, &set, &two, &broad);
  printf("%d %s %s %.2s %ls\n", count, word, set, two, broad);
  free(word), free(set), free(two), free(broad);
}

static void integers(void) {
  long long most, least;
  unsigned long long all;
  errno = 0;
  sscanf("99999999999999999999 -99999999999999999999 99999999999999999999", "%lld %lld %llu", &most, &least, &all);
  printf("%lld %lld %llu %d\n", most, least, all, errno == ERANGE);
  div_t small = div(-7, 2);
  ldiv_t middle = ldiv(7, -2);
  lldiv_t large = lldiv(-9223372036854775807, 10);
  imaxdiv_t largest = imaxdiv(9223372036854775807, -1000);
  printf("%d %d %ld %ld %lld %lld ", small.quot, small.rem, middle.quot, middle.rem, large.quot, large.rem);
  printf("%jd %jd %jd\n", largest.quot, largest.rem, imaxabs(-9223372036854775807));
  void *block;
  printf("%d %d\n", posix_memalign(&block, 24, 8) == EINVAL, posix_memalign(&block, 2, 8) == EINVAL);
}

int main(void) {
  positions();
  wide();
  allocating();
  integers();
  errno = ERANGE;
  printf("[%m|%.9m|%30m|%d]\n", 5);
}
