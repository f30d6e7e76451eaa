// group: nest
// Sinkhorn iterations for entropic optimal transport, followed by the cost of the resulting plan.
#include <math.h>

#include "bench.h"

KERNEL double sinkhorn(const float *gibbs, const float *cost, int n, int m, int rounds, float *u, float *v) {
  for (int j = 0; j < m; j++) v[j] = 1;
  for (int r = 0; r < rounds; r++) {
    for (int i = 0; i < n; i++) {
      float s = 0;
      for (int j = 0; j < m; j++) s += gibbs[i * m + j] * v[j];
      u[i] = 1 / (n * s);
    }
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int i = 0; i < n; i++) s += gibbs[i * m + j] * u[i];
      v[j] = 1 / (m * s);
    }
  }
  double total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) total += u[i] * gibbs[i * m + j] * v[j] * cost[i * m + j];
  return total;
}

int main(int argc, char **argv) {
  int n = opaque(500), m = opaque(620), rounds = opaque(15);
  float *cost = random_f32(n * m), *gibbs = malloc(n * m * sizeof *gibbs);
  for (int i = 0; i < n * m; i++) gibbs[i] = expf(-cost[i] / 0.1f);
  float *u = calloc(n, sizeof *u), *v = calloc(m, sizeof *v);
  double total = 0;
  TIME((void)0, total = sinkhorn(gibbs, cost, n, m, rounds, u, v));
  result_f32(u, n);
  result_f32(v, m);
  result_f64(&total, 1);
}
