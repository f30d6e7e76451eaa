// group: stencil
// Cumulative cost of the cheapest vertical seam to each pixel, and the column where the best seam ends.
#include "bench.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))

KERNEL int seam_cost(const uint8_t *energy, int w, int h, int *cost) {
  for (int x = 0; x < w; x++) cost[x] = energy[x];
  for (int y = 1; y < h; y++)
    for (int x = 0; x < w; x++) {
      int best = cost[(y - 1) * w + x];
      if (x > 0) best = MIN(best, cost[(y - 1) * w + x - 1]);
      if (x < w - 1) best = MIN(best, cost[(y - 1) * w + x + 1]);
      cost[y * w + x] = best + energy[y * w + x];
    }
  const int *last = cost + (h - 1) * w;
  int end = 0;
  for (int x = 1; x < w; x++)
    if (last[x] < last[end]) end = x;
  return end;
}

int main(int argc, char **argv) {
  int w = opaque(4032), h = opaque(3024), end = 0;
  uint8_t *energy = random_u8(w * h, 256);
  int *cost = calloc(w * h, sizeof *cost);
  TIME((void)0, end = seam_cost(energy, w, h, cost));
  result_exact(cost + (h - 1) * w, w);
  result_exact(&end, 1);
}
