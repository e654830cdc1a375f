// Compresses and restores generated text at three levels.
#include "zlib.h"
#include <stdio.h>
#include <string.h>

enum { SIZE = 4 << 20 };
static unsigned char text[SIZE], packed[2 * SIZE], restored[SIZE];

// Random letters, mixed with runs that repeat something recent.
static void write_text(void) {
  unsigned state = 1;
  for (unsigned at = 0; at < SIZE;) {
    state = state * 1664525 + 1013904223;
    unsigned back = (state >> 8) % 5000 + 1, length = state >> 28;
    if (length < 6 || back > at) text[at++] = 'a' + (state >> 16) % 26;
    else for (; length > 0 && at < SIZE; length--, at++) text[at] = text[at - back];
  }
}

int main(void) {
  write_text();
  for (int level = 1; level <= 9; level += 4) {
    uLongf packed_size = sizeof packed, size = SIZE;
    if (compress2(packed, &packed_size, text, SIZE, level) != Z_OK) return 1;
    if (uncompress(restored, &size, packed, packed_size) != Z_OK || memcmp(text, restored, SIZE)) return 1;
    printf("%d %lu %08lx\n", level, packed_size, crc32(0, packed, packed_size));
  }
  return 0;
}
