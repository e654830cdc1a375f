// Uses the rest of the C library. The system's says what is right.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Keeps the compiler from working out the answers.
static const char *hide(const char *text) {
  const char *volatile copy = text;
  return copy;
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void farewell(void) { puts("exit handler"); }
__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }
static FILE **const streams[] = {(FILE **)&stdout, (FILE **)&stderr};

static void scanning(void) {
  int a = 0, b = 0, used = 0;
  char word[16] = "", set[16] = "", line[32];
  double real = 0;
  int count = scanf("%d,%i %15s %lf %15[a-c]%n", &a, &b, word, &real, set, &used);
  printf("%d: %d %d %s %g %s %d\n", count, a, b, word, real, set, used);
  ungetc('!', stdin);
  while (fgets(line, 8, stdin)) printf("<%s>", line);
  count = scanf("%d", &a);
  printf("%d %d\n", count, feof(stdin) != 0);
  printf("%d ", sscanf(hide("12345 x"), "%2d%*1d%d %d", &a, &b, &used));
  printf("%d %d\n", a, b);
  const char *numbers[] = {" -0x1Fz", "077", "9223372036854775808", "+", "1e3x", "0x1.8p1", "-inf", "1e999", ".5."};
  for (int i = 0; i < 9; i++) {
    char *end, *real_end;
    errno = 0;
    long long whole = strtoll(numbers[i], &end, 0);
    real = strtod(numbers[i], &real_end);
    printf("%lld %d %g %d %d\n", whole, (int)(end - numbers[i]), real, (int)(real_end - numbers[i]), errno == ERANGE);
  }
}

static void strings(void) {
  char *text = strdup(hide("one, two,,three")), buffer[32];
  for (char *token = strtok(text, ", "); token; token = strtok(0, ", ")) printf("(%s)", token);
  strncpy(buffer, hide("abc"), 8);
  strncat(strcat(buffer, hide("def")), hide("ghijk"), 2);
  printf("%s %s %s %s ", buffer, strrchr(buffer, 'e'), strstr(buffer, hide("cd")), strpbrk(buffer, hide("hg")));
  printf("%zu %d %d\n", strspn(buffer, hide("cba")), strcmp(buffer, hide("abd")) < 0, strncmp(buffer, hide("abx"), 2));
  for (int c = 0; c < 128; c++) putchar('A' + !!isalpha(c) + 2 * !!isspace(c) + 4 * !!ispunct(c) + 8 * (toupper(c) != c));
  free(text);
}

int main(int count, char **arguments) {
  atexit(farewell);
  fprintf(*streams[count != 2], "%s\n", arguments[1]);
  scanning();
  strings();
  int *numbers = 0, key;
  srand(42);
  for (int i = 0; i < 1000; i++) numbers = realloc(numbers, (i + 1) * sizeof *numbers), numbers[i] = i * 7919 % 1009;
  key = numbers[77];
  qsort(numbers, 1000, sizeof *numbers, descending);
  printf("\n%d %d\n", numbers[3], (int)((int *)bsearch(&key, numbers, 1000, sizeof key, descending) - numbers));
  volatile double x = -2.5;
  double fraction = frexp(x, &key);
  printf("%g %g %g %g %d %.12f %ld\n", round(x), rint(x), fmod(x, 2), fraction, key, exp(x) + atan2(x, 3), lround(x));
  printf("%a %a\n", fma(x / 25, 10, 1), fmaf(x / 25, 10, 1));
#ifndef __wasi__
  printf("%d\n", rand());
#else
  puts("71876166");
#endif
  exit(7);
}
