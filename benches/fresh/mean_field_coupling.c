// group: reuse
// Pull on each oscillator from all the others, as a sum of mass-weighted differences.
#include "bench.h"

KERNEL void coupling(size_t n, const double *x, const double *mass, double k, double *pull) {
  for (size_t i = 0; i < n; i++) {
    double sum = 0;
    for (size_t j = 0; j < n; j++) sum += mass[j] * (x[j] - x[i]);
    pull[i] = k * sum / n;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(3301);
  double *x = random_f64(n), *mass = random_f64(n), *pull = random_f64(n), k = opaque(7) / 10.0;
  TIME((void)0, coupling(n, x, mass, k, pull));
  result_f64(pull, n);
}
