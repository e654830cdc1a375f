// Maths and conversions at their edges and on seeded numbers. Each line has a result's bits, and then `errno`.
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof array / sizeof *array)
#define SHOW(name, x, y, call) (errno = 0, show(name, x, y, call))

static void show(const char *name, double x, double y, double result) {
  int error = errno;
  unsigned long long bits;
  memcpy(&bits, &result, sizeof bits);
  printf("%s(%.17g,%.17g) %016llx %d\n", name, x, y, bits, error);
}

static unsigned long long draw(void) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 11;
}

static const double EDGES[] = {0,    -0.0,  1,     -1,      2,       -2.5,    0.5,      3,         7,   -4,  171,
                               1000, -1000, 1e-40, 0x1p-1074, DBL_MIN, DBL_MAX, INFINITY, -INFINITY, NAN, -NAN};

#define ROW(name) {#name, #name "f", name, name##f}
static const struct {
  const char *name, *float_name;
  double (*wide)(double);
  float (*narrow)(float);
} UNARY[] = {ROW(sin),  ROW(cos),   ROW(tan),  ROW(asin),   ROW(acos),   ROW(atan),  ROW(sinh), ROW(cosh),
             ROW(tanh), ROW(acosh), ROW(atanh), ROW(exp),   ROW(exp2),   ROW(expm1), ROW(log),  ROW(log2),
             ROW(log10), ROW(log1p), ROW(sqrt), ROW(cbrt),  ROW(tgamma), ROW(lgamma), ROW(erf), ROW(erfc),
             ROW(logb), ROW(fabs),  ROW(round), ROW(rint),  ROW(floor)};
static const struct {
  const char *name, *float_name;
  double (*wide)(double, double);
  float (*narrow)(float, float);
} BINARY[] = {ROW(pow), ROW(fmod), ROW(remainder), ROW(nextafter), ROW(copysign), ROW(fdim), ROW(hypot), ROW(atan2)};

static void edges(double x) {
  for (int i = 0; i < COUNT(UNARY); i++) {
    SHOW(UNARY[i].name, x, 0, UNARY[i].wide(x));
    SHOW(UNARY[i].float_name, x, 0, UNARY[i].narrow(x));
  }
  SHOW("ilogb", x, 0, ilogb(x));
  SHOW("signgam", x, 0, (lgamma(x), signgam));
  SHOW("lround", x, 0, lround(x));
  for (int j = 0; j < COUNT(EDGES); j++) {
    double y = EDGES[j];
    // C does not say which of two NaNs is passed on.
    if (x != x && y != y) continue;
    for (int i = 0; i < COUNT(BINARY); i++) {
      // glibc flips a NaN's sign for an odd power, which C does not ask for.
      if (x != x && BINARY[i].wide == pow && fabs(fmod(y, 2)) == 1) continue;
      SHOW(BINARY[i].name, x, y, BINARY[i].wide(x, y));
      SHOW(BINARY[i].float_name, x, y, BINARY[i].narrow(x, y));
    }
  }
}

static void convert(const char *text) {
  float scanned;
  printf("%s: ", text);
  SHOW("strtod", 0, 0, strtod(text, 0));
  SHOW("strtof", 0, 0, strtof(text, 0));
  SHOW("sscanf", 0, 0, (sscanf(text, "%f", &scanned), scanned));
}

static void seeded(void) {
  char text[400];
  double x = (draw() / 0x1p53 - 0.5) * (1 << draw() % 9), y = draw() / 0x1p52;
  int power = -1000 - draw() % 90, quotient;
  SHOW("ldexp", x, power, ldexp(x, power));
  SHOW("ldexpf", x, power + 900, ldexpf(x, power + 900));
  SHOW("remquo", x, y, remquo(x, y, &quotient));
  printf("%d\n", quotient % 8);
  SHOW("tgamma", x, 0, tgamma(x));
  SHOW("lgamma", fabs(x), 0, lgamma(fabs(x)));
  SHOW("erf", x, 0, erf(x));
  SHOW("erfc", x, 0, erfc(x));
  // Just past the midpoint of two floats, which a double cannot tell from the midpoint.
  float low = ldexpf(y, (int)(draw() % 200) - 148);
  sprintf(text, "%.200f1", ((double)low + nextafterf(low, INFINITY)) / 2);
  convert(text);
  sprintf(text, "0x1.%llx%llxp%d", draw(), draw(), power);
  convert(text);
  sprintf(text, "%llue%d", draw(), (int)(draw() % 700) - 360);
  convert(text);
}

int main(void) {
  for (int i = 0; i < COUNT(EDGES); i++) edges(EDGES[i]);
  const char *texts[] = {"-nan", "nan",      "-0",        "0x1p-1074",   "0x1p-1075",     "0x1.8p-1075", "0x1p-149",
                         "1e39", "-1e99999", "1e-999999", "0e999999999", "0x1p999999999", "4.9e-324",    "-.5e1"};
  for (int i = 0; i < COUNT(texts); i++) convert(texts[i]);
  for (int i = 0; i < 400; i++) seeded();
}
