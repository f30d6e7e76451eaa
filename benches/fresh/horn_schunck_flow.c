// group: stencil
// Horn-Schunck optical flow, iterating a weighted average of eight neighbors between two pairs of fields.
#include "bench.h"

static inline float around(const float *p, int w) {
  return (p[-1] + p[1] + p[-w] + p[w]) / 6 + (p[-w - 1] + p[-w + 1] + p[w - 1] + p[w + 1]) / 12;
}

KERNEL void flow(const float *ix, const float *iy, const float *it, int w, int h, float alpha, int sweeps, float *u,
                 float *v, float *un, float *vn) {
  for (int s = 0; s < sweeps; s++) {
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++) {
        int i = y * w + x;
        float ua = around(u + i, w), va = around(v + i, w);
        float step = (ix[i] * ua + iy[i] * va + it[i]) / (alpha * alpha + ix[i] * ix[i] + iy[i] * iy[i]);
        un[i] = ua - ix[i] * step;
        vn[i] = va - iy[i] * step;
      }
    float *t = u;
    u = un, un = t;
    t = v, v = vn, vn = t;
  }
}

int main(int argc, char **argv) {
  int w = opaque(584), h = opaque(388), sweeps = opaque(24), n = w * h;
  float *ix = random_f32(n), *iy = random_f32(n), *it = random_f32(n), *f = malloc(4 * n * sizeof *f);
  TIME(memset(f, 0, 4 * n * sizeof *f), flow(ix, iy, it, w, h, 1.5f, sweeps, f, f + n, f + 2 * n, f + 3 * n));
  result_f32(f, 2 * n);
}
