// group: stencil
// Fourth-order acoustic wave steps that rotate three buffers, with a source and a receiver.
#include "bench.h"

KERNEL void propagate(int nx, int nz, int steps, const float *vel, const float *wavelet,
                      float *prev, float *cur, float *next, float *trace) {
  for (int t = 0; t < steps; t++) {
    for (int z = 2; z < nz - 2; z++)
      for (int x = 2; x < nx - 2; x++) {
        int i = z * nx + x;
        float lap = -5.0f * cur[i] + 4.0f / 3 * (cur[i - 1] + cur[i + 1] + cur[i - nx] + cur[i + nx]) -
                    1.0f / 12 * (cur[i - 2] + cur[i + 2] + cur[i - 2 * nx] + cur[i + 2 * nx]);
        next[i] = 2 * cur[i] - prev[i] + 0.2f * vel[i] * lap;
      }
    next[nz / 2 * nx + nx / 2] += wavelet[t];
    trace[t] = next[5 * nx + nx / 3];
    float *spare = prev;
    prev = cur;
    cur = next;
    next = spare;
  }
}

int main(int argc, char **argv) {
  int nx = opaque(901), nz = opaque(703), steps = opaque(25), n = nx * nz;
  float *vel = random_f32(n), *wavelet = random_f32(steps), *trace = random_f32(steps);
  float *initial = random_f32(n), *a = random_f32(n), *b = random_f32(n), *c = random_f32(n);
  size_t bytes = n * sizeof(float);
  TIME((memcpy(a, initial, bytes), memcpy(b, initial, bytes), memcpy(c, initial, bytes)),
       propagate(nx, nz, steps, vel, wavelet, a, b, c, trace));
  result_f32(a, n);
  result_f32(b, n);
  result_f32(c, n);
  result_f32(trace, steps);
}
