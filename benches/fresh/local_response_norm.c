// group: reuse
// Divides each activation by the root of the energy in a window of neighboring channels.
#include <math.h>

#include "bench.h"

KERNEL void lrn(const float *in, float *out, int pixels, int depth, int radius, float alpha) {
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < depth; c++) {
      int first = c - radius < 0 ? 0 : c - radius;
      int last = c + radius >= depth ? depth - 1 : c + radius;
      float energy = 0;
      for (int k = first; k <= last; k++) energy += in[p * depth + k] * in[p * depth + k];
      out[p * depth + c] = in[p * depth + c] / sqrtf(1 + alpha * energy);
    }
}

int main(int argc, char **argv) {
  int pixels = opaque(55 * 55), depth = opaque(256), radius = opaque(5), n = pixels * depth;
  float *in = random_f32(n), *out = random_f32(n);
  TIME((void)0, lrn(in, out, pixels, depth, radius, 0.1f));
  result_f32(out, n);
}
