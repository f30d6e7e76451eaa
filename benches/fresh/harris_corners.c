// group: stencil
// Harris corner response from gradient images, their products and a 3x3 sum of each.
#include "bench.h"

KERNEL void harris(const float *img, int w, int h, float *response) {
  float *xx = calloc(w * h, sizeof *xx), *yy = calloc(w * h, sizeof *yy);
  float *xy = calloc(w * h, sizeof *xy);
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      const float *p = img + y * w + x;
      float gx = p[1 - w] + 2 * p[1] + p[1 + w] - p[-1 - w] - 2 * p[-1] - p[w - 1];
      float gy = p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[1 - w];
      xx[y * w + x] = gx * gx;
      yy[y * w + x] = gy * gy;
      xy[y * w + x] = gx * gy;
    }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++) {
      float a = 0, b = 0, c = 0;
      for (int v = -1; v <= 1; v++)
        for (int u = -1; u <= 1; u++) {
          int i = (y + v) * w + x + u;
          a += xx[i];
          b += yy[i];
          c += xy[i];
        }
      response[y * w + x] = a * b - c * c - 0.04f * (a + b) * (a + b);
    }
  free(xx);
  free(yy);
  free(xy);
}

int main(int argc, char **argv) {
  int w = opaque(1283), h = opaque(961);
  float *img = random_f32(w * h), *response = calloc(w * h, sizeof *response);
  TIME((void)0, harris(img, w, h, response));
  result_f32(response, w * h);
}
