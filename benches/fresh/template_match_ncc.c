// group: nest
// Normalized cross-correlation of a small template at every position of an 8-bit image.
#include <math.h>

#include "bench.h"

typedef struct {
  int width, height, stride;
  uint8_t *pixels;
} Image;

KERNEL void match(const Image *img, const Image *tpl, float *score) {
  int ow = img->width - tpl->width + 1, oh = img->height - tpl->height + 1;
  for (int y = 0; y < oh; y++)
    for (int x = 0; x < ow; x++) {
      int cross = 0, ii = 0, tt = 0;
      for (int v = 0; v < tpl->height; v++) {
        const uint8_t *a = img->pixels + (y + v) * img->stride + x;
        const uint8_t *b = tpl->pixels + v * tpl->stride;
        for (int u = 0; u < tpl->width; u++) {
          cross += a[u] * b[u];
          ii += a[u] * a[u];
          tt += b[u] * b[u];
        }
      }
      score[y * ow + x] = cross / sqrt((double)ii * tt + 1);
    }
}

int main(int argc, char **argv) {
  int w = opaque(301), h = opaque(227), tw = opaque(21), th = opaque(15);
  int n = (w - tw + 1) * (h - th + 1);
  Image img = {w, h, w + 3, random_u8((w + 3) * h, 256)}, tpl = {tw, th, tw, random_u8(tw * th, 256)};
  float *score = random_f32(n);
  TIME((void)0, match(&img, &tpl, score));
  result_f32(score, n);
}
