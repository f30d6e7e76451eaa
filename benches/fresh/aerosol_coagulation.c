// group: nest
// Euler steps of the Smoluchowski equation, in which each particle size gains from smaller pairs and loses to all.
#include <math.h>

#include "bench.h"

KERNEL void coagulate(int sizes, double **rate, double *number, double *change, double dt, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int k = 1; k <= sizes; k++) {
      double gain = 0, loss = 0;
      for (int i = 1; i < k; i++) gain += rate[i][k - i] * number[i] * number[k - i];
      for (int i = 1; i <= sizes; i++) loss += rate[k][i] * number[i];
      change[k] = 0.5 * gain - number[k] * loss;
    }
    for (int k = 1; k <= sizes; k++) number[k] += dt * change[k];
  }
}

int main(int argc, char **argv) {
  int sizes = opaque(450), steps = opaque(25), n = sizes + 1;
  double **rate = calloc(n, sizeof *rate), *initial = random_f64(n);
  for (int i = 1; i < n; i++) {
    rate[i] = calloc(n, sizeof(double));
    for (int j = 1; j < n; j++) rate[i][j] = (cbrt(i) + cbrt(j)) * (1 / cbrt(i) + 1 / cbrt(j));
    initial[i] /= i;
  }
  double *number = malloc(n * sizeof *number), *change = calloc(n, sizeof *change);
  TIME(memcpy(number, initial, n * sizeof *number), coagulate(sizes, rate, number, change, 0.002, steps));
  result_f64(number, n);
}
