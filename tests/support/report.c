#include <stdio.h>

// Prints a little-endian value in hexadecimal, at once, so that a crash shows which call it was in.
void report(const unsigned char *value, int bytes) {
  while (bytes--) printf("%02x", value[bytes]);
  puts("");
  fflush(stdout);
}
