// group: nest
// Solves an upper-triangular system in place for each column of right-hand sides.
#include "bench.h"

KERNEL void back_substitute(int n, int nrhs, const float *u, float *b) {
  for (int c = 0; c < nrhs; c++)
    for (int i = n - 1; i >= 0; i--) {
      float sum = b[i * nrhs + c];
      for (int k = i + 1; k < n; k++) sum -= u[i * n + k] * b[k * nrhs + c];
      b[i * nrhs + c] = sum / u[i * n + i];
    }
}

int main(int argc, char **argv) {
  int n = opaque(457), nrhs = opaque(107);
  float *u = random_f32(n * n), *initial = random_f32(n * nrhs), *b = random_f32(n * nrhs);
  for (int i = 0; i < n; i++) u[i * n + i] += n;
  TIME(memcpy(b, initial, sizeof *b * n * nrhs), back_substitute(n, nrhs, u, b));
  result_f32(b, n * nrhs);
}
