// Products and quotients of complex numbers, with every mix of zeroes, infinities and NaNs.
#include <math.h>
#include <stdio.h>

static void show(double real, double imaginary) {
  // Any infinite part makes the number infinite, whatever the other is.
  if (isinf(real) || isinf(imaginary)) printf(" inf");
  else if (isnan(real) || isnan(imaginary)) printf(" nan");
  else printf(" %.5g,%.5g", real + 0, imaginary + 0);
}

int main(void) {
  volatile double parts[] = {0, 1.5, -4, INFINITY, NAN};
  for (int n = 0; n < 625; n++) {
    _Complex double z = __builtin_complex((double)parts[n % 5], (double)parts[n / 5 % 5]);
    _Complex double w = __builtin_complex((double)parts[n / 25 % 5], (double)parts[n / 125]);
    _Complex float narrow = (_Complex float)z * (_Complex float)w;
    show(__real__(z * w), __imag__(z * w));
    show(__real__(z / w), __imag__(z / w));
    show(__real__ narrow, __imag__ narrow);
    puts("");
  }
}
