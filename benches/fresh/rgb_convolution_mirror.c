// group: nest
// Integer convolution of an interleaved colour image with a square mask and mirrored borders.
#include "bench.h"

static int mirror(int i, int n) { return i < 0 ? -i : i >= n ? 2 * n - 2 - i : i; }

KERNEL void convolve(const uint8_t *src, uint8_t *dst, int w, int h, const int *mask, int size,
                     int divisor) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int r = 0, g = 0, b = 0;
      for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++) {
          const uint8_t *p = src + 3 * (mirror(y + j - size / 2, h) * w + mirror(x + i - size / 2, w));
          int m = mask[j * size + i];
          r += m * p[0];
          g += m * p[1];
          b += m * p[2];
        }
      *dst++ = r / divisor;
      *dst++ = g / divisor;
      *dst++ = b / divisor;
    }
}

int main(int argc, char **argv) {
  int w = opaque(571), h = opaque(419), size = opaque(5), divisor = 1;
  int *mask = random_i32(size * size, 16);
  for (int i = 0; i < size * size; i++) divisor += mask[i];
  uint8_t *src = random_u8(3 * w * h, 256), *dst = random_u8(3 * w * h, 256);
  TIME((void)0, convolve(src, dst, w, h, mask, size, divisor));
  result_exact(dst, 3 * w * h);
}
