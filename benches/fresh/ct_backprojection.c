// group: nest
// Parallel-beam backprojection of a sinogram, interpolating linearly between detector bins.
#include <math.h>

#include "bench.h"

KERNEL void backproject(const float *sino, int views, int bins, const float *cosine, const float *sine, int n,
                        float *slice) {
  float centre = 0.5f * (n - 1), middle = 0.5f * (bins - 1);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int v = 0; v < views; v++) {
        float t = (x - centre) * cosine[v] + (y - centre) * sine[v] + middle;
        int b = (int)t;
        float frac = t - b;
        sum += (1 - frac) * sino[v * bins + b] + frac * sino[v * bins + b + 1];
      }
      slice[y * n + x] = sum * (float)M_PI / views;
    }
}

int main(int argc, char **argv) {
  int n = opaque(160), views = opaque(180), bins = opaque(235);
  float *sino = random_f32(views * bins), *slice = calloc(n * n, sizeof *slice);
  float *cosine = malloc(views * sizeof *cosine), *sine = malloc(views * sizeof *sine);
  for (int v = 0; v < views; v++) cosine[v] = cos(M_PI * v / views), sine[v] = sin(M_PI * v / views);
  TIME((void)0, backproject(sino, views, bins, cosine, sine, n, slice));
  result_f32(slice, n * n);
}
