// `SEE` adds a value to a hash, and `report` prints it and starts another.
#include <stdio.h>

static unsigned long long hash;
static void mix(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}
static void report(const char *group) {
  printf("%s %016llx\n", group, hash);
  hash = 0;
}
#define SEE(value) do { __typeof__(value) seen = (value); mix(&seen, sizeof seen); } while (0)
