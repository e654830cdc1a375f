// The optimiser turns this loop into one on sixteen pixels at a time.
void brighten(unsigned char *restrict pixels, unsigned char by) {
#pragma clang loop unroll(disable) interleave(disable)
  for (int i = 0; i < 256; i++) pixels[i] = pixels[i] + by > 255 ? 255 : pixels[i] + by;
}
