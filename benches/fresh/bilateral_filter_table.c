// group: stencil
// Edge-preserving smoothing of a grey image with tabulated range weights and windows cut at the border.
#include <math.h>

#include "bench.h"

typedef struct {
  int width, height, pitch;
  uint8_t *pixels;
} Image;

KERNEL void bilateral(const Image *src, float *dst, int r, const float *spatial, const float *range) {
  for (int y = 0; y < src->height; y++) {
    int y0 = y < r ? 0 : y - r, y1 = y + r >= src->height ? src->height - 1 : y + r;
    for (int x = 0; x < src->width; x++) {
      int x0 = x < r ? 0 : x - r, x1 = x + r >= src->width ? src->width - 1 : x + r;
      int centre = src->pixels[y * src->pitch + x];
      float sum = 0, norm = 0;
      for (int v = y0; v <= y1; v++)
        for (int u = x0; u <= x1; u++) {
          int p = src->pixels[v * src->pitch + u];
          float weight = spatial[(v - y + r) * (2 * r + 1) + u - x + r] * range[abs(p - centre)];
          sum += weight * p;
          norm += weight;
        }
      *dst++ = sum / norm;
    }
  }
}

int main(int argc, char **argv) {
  Image im = {opaque(427), opaque(320), opaque(432), NULL};
  int r = opaque(3), side = 2 * r + 1;
  im.pixels = random_u8(im.pitch * im.height, 256);
  float range[256], *spatial = malloc(side * side * sizeof *spatial), *dst = calloc(im.width * im.height, sizeof *dst);
  for (int d = 0; d < 256; d++) range[d] = exp(-d * d / 3200.0);
  for (int v = -r; v <= r; v++)
    for (int u = -r; u <= r; u++) spatial[(v + r) * side + u + r] = exp(-(u * u + v * v) / 8.0);
  TIME((void)0, bilateral(&im, dst, r, spatial, range));
  result_f32(dst, im.width * im.height);
}
