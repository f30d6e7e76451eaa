// group: stencil
// Distance to the nearest marked pixel by a forward and a backward chamfer sweep, in place.
#include "bench.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))

KERNEL void chamfer(const uint8_t *mask, uint16_t *d, int w, int h) {
  for (int i = 0; i < w * h; i++) d[i] = mask[i] ? 30000 : 0;
  for (int y = 1; y < h; y++)
    for (int x = 1; x < w - 1; x++) {
      uint16_t *p = d + y * w + x;
      int straight = MIN(p[-1], p[-w]) + 3, diagonal = MIN(p[-w - 1], p[-w + 1]) + 4;
      *p = MIN(*p, MIN(straight, diagonal));
    }
  for (int y = h - 2; y >= 0; y--)
    for (int x = w - 2; x >= 1; x--) {
      uint16_t *p = d + y * w + x;
      int straight = MIN(p[1], p[w]) + 3, diagonal = MIN(p[w - 1], p[w + 1]) + 4;
      *p = MIN(*p, MIN(straight, diagonal));
    }
}

int main(int argc, char **argv) {
  int w = opaque(1367), h = opaque(1021);
  uint8_t *mask = random_u8(w * h, 250);
  uint16_t *d = calloc(w * h, sizeof *d);
  TIME((void)0, chamfer(mask, d, w, h));
  result_exact(d, w * h);
}
