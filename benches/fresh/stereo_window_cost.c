// group: reuse
// Disparity of each pixel by the least windowed absolute difference between two views.
#include <limits.h>

#include "bench.h"

KERNEL void disparity(int w, int h, uint8_t left[h][w], uint8_t right[h][w], int levels, int r,
                      uint8_t out[h][w]) {
  for (int y = r; y < h - r; y++)
    for (int x = r + levels; x < w - r; x++) {
      int best = INT_MAX;
      for (int d = 0; d < levels; d++) {
        int cost = 0;
        for (int v = y - r; v <= y + r; v++)
          for (int u = x - r; u <= x + r; u++) cost += abs(left[v][u] - right[v][u - d]);
        if (cost < best) {
          best = cost;
          out[y][x] = d;
        }
      }
    }
}

int main(int argc, char **argv) {
  int w = opaque(173), h = opaque(101), levels = opaque(16), r = opaque(4);
  void *left = random_u8(w * h, 256), *right = random_u8(w * h, 256);
  uint8_t *out = calloc(w, h);
  TIME((void)0, disparity(w, h, left, right, levels, r, (uint8_t (*)[w])out));
  result_exact(out, w * h);
}
