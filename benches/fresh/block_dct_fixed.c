// group: nest
// Fixed-point cosine transform of every 8x8 block of an image, by rows and then by columns.
#include <math.h>

#include "bench.h"

static int16_t basis[8][8];

KERNEL void forward_dct(const uint8_t *image, int width, int height, int16_t *coef) {
  for (int by = 0; by + 8 <= height; by += 8)
    for (int bx = 0; bx + 8 <= width; bx += 8, coef += 64) {
      int tmp[8][8];
      for (int y = 0; y < 8; y++)
        for (int u = 0; u < 8; u++) {
          int s = 0;
          for (int x = 0; x < 8; x++) s += (image[(by + y) * width + bx + x] - 128) * basis[u][x];
          tmp[y][u] = (s + 512) >> 10;
        }
      for (int v = 0; v < 8; v++)
        for (int u = 0; u < 8; u++) {
          int s = 0;
          for (int y = 0; y < 8; y++) s += tmp[y][u] * basis[v][y];
          coef[v * 8 + u] = (int16_t)((s + 8192) >> 14);
        }
    }
}

int main(int argc, char **argv) {
  int width = opaque(2008), height = opaque(1496);
  for (int u = 0; u < 8; u++)
    for (int x = 0; x < 8; x++)
      basis[u][x] = lround((u ? 2048 : 1448) * cos((2 * x + 1) * u * M_PI / 16));
  uint8_t *image = random_u8(width * height, 256);
  int16_t *coef = random_i16(width * height, 2);
  TIME((void)0, forward_dct(image, width, height, coef));
  result_exact(coef, width * height);
}
