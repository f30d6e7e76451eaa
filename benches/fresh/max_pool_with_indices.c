// group: stencil
// Strided, padded max pooling of feature planes that also records where each maximum came from.
#include <float.h>

#include "bench.h"

typedef struct {
  int planes, h, w, size, stride, pad, out_h, out_w;
} Pool;

KERNEL void max_pool(Pool p, const float *in, float *out, int *source) {
  for (int c = 0; c < p.planes; c++, in += p.h * p.w)
    for (int oy = 0; oy < p.out_h; oy++)
      for (int ox = 0; ox < p.out_w; ox++) {
        float best = -FLT_MAX;
        int where = -1;
        for (int ky = 0; ky < p.size; ky++)
          for (int kx = 0; kx < p.size; kx++) {
            int y = oy * p.stride - p.pad + ky, x = ox * p.stride - p.pad + kx;
            if (y < 0 || y >= p.h || x < 0 || x >= p.w) continue;
            if (in[y * p.w + x] > best) {
              best = in[y * p.w + x];
              where = y * p.w + x;
            }
          }
        *out++ = best;
        *source++ = where;
      }
}

int main(int argc, char **argv) {
  Pool p = {opaque(64), opaque(112), opaque(112), opaque(3), opaque(2), opaque(1), 0, 0};
  p.out_h = (p.h + 2 * p.pad - p.size) / p.stride + 1;
  p.out_w = (p.w + 2 * p.pad - p.size) / p.stride + 1;
  int n = p.planes * p.out_h * p.out_w, *source = calloc(n, sizeof *source);
  float *in = random_f32(p.planes * p.h * p.w), *out = calloc(n, sizeof *out);
  TIME((void)0, max_pool(p, in, out, source));
  result_f32(out, n);
  result_exact(source, n);
}
