// group: reuse
// Grey-level erosion with a square element, repeating the pixels at the border.
#include "bench.h"

static inline int clamp(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }

KERNEL void erode(const uint8_t *src, uint8_t *dst, int w, int h, int radius) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      uint8_t least = 255;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
          uint8_t v = src[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)];
          if (v < least) least = v;
        }
      dst[y * w + x] = least;
    }
}

int main(int argc, char **argv) {
  int w = opaque(431), h = opaque(323), radius = opaque(4);
  uint8_t *src = random_u8(w * h, 256), *dst = random_u8(w * h, 256);
  TIME((void)0, erode(src, dst, w, h, radius));
  result_exact(dst, w * h);
}
