// group: nest
// Layer normalization of each token: mean, variance, then a scale and a shift.
#include <math.h>

#include "bench.h"

KERNEL void layernorm(float *out, float *rstd, const float *inp, const float *weight,
                      const float *bias, int B, int T, int C) {
  for (int b = 0; b < B; b++)
    for (int t = 0; t < T; t++) {
      const float *x = inp + b * T * C + t * C;
      float m = 0.0f, v = 0.0f;
      for (int i = 0; i < C; i++) m += x[i];
      m /= C;
      for (int i = 0; i < C; i++) v += (x[i] - m) * (x[i] - m);
      float s = 1.0f / sqrtf(v / C + 1e-5f);
      float *o = out + b * T * C + t * C;
      for (int i = 0; i < C; i++) o[i] = s * (x[i] - m) * weight[i] + bias[i];
      rstd[b * T + t] = s;
    }
}

int main(int argc, char **argv) {
  int B = opaque(15), T = opaque(197), C = opaque(768), n = B * T * C;
  float *inp = random_f32(n), *out = random_f32(n), *rstd = random_f32(B * T);
  float *weight = random_f32(C), *bias = random_f32(C);
  TIME((void)0, layernorm(out, rstd, inp, weight, bias, B, T, C));
  result_f32(out, n);
  result_f32(rstd, B * T);
}
