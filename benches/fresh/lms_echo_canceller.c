// group: nest
// Normalized least-mean-squares filter that adapts its taps after every sample.
#include "bench.h"

KERNEL void cancel(const float *far, const float *mic, int n, float *w, int taps, float mu,
                   float *residual) {
  for (int t = 0; t < n; t++) {
    const float *x = far + t + taps - 1;
    float echo = 0, energy = 1e-3f;
    for (int k = 0; k < taps; k++) {
      echo += w[k] * x[-k];
      energy += x[-k] * x[-k];
    }
    residual[t] = mic[t] - echo;
    float step = mu * residual[t] / energy;
    for (int k = 0; k < taps; k++) w[k] += step * x[-k];
  }
}

int main(int argc, char **argv) {
  int n = opaque(32003), taps = opaque(255);
  float *far = random_f32(n + taps), *mic = random_f32(n), *w = random_f32(taps);
  float *residual = random_f32(n);
  for (int i = 0; i < n + taps; i++) far[i] -= 0.5f;
  TIME(memset(w, 0, taps * sizeof *w), cancel(far, mic, n, w, taps, 0.2f, residual));
  result_f32(residual, n);
  result_f32(w, taps);
}
