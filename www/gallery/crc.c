#include <stdio.h>

__attribute__((noinline)) unsigned crc8(const char *text) {
  unsigned char crc = 0;
  for (; *text; text++) {
    crc ^= *text;
#pragma clang loop unroll(disable)
    for (int bit = 0; bit < 8; bit++) crc = crc & 0x80 ? crc << 1 ^ 7 : crc << 1;
  }
  return crc;
}

int main(int count, char **words) {
  printf("%02x\n", crc8(count > 1 ? words[1] : "123456789"));
}
