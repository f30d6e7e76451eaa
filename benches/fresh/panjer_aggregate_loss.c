// group: nest
// Distribution of total insurance claims under a compound Poisson model, by Panjer's recursion.
#include <math.h>

#include "bench.h"

KERNEL void panjer(const double *severity, int largest, double rate, int n, double *mass, double *cdf) {
  cdf[0] = mass[0] = exp(-rate * (1 - severity[0]));
  for (int s = 1; s < n; s++) {
    double sum = 0;
    for (int j = 1; j <= s && j <= largest; j++) sum += j * severity[j] * mass[s - j];
    mass[s] = rate / s * sum;
    cdf[s] = cdf[s - 1] + mass[s];
  }
}

int main(int argc, char **argv) {
  int largest = opaque(600), n = opaque(12000);
  double *severity = random_f64(largest + 1), total = 0;
  for (int j = 0; j <= largest; j++) total += severity[j] *= exp(-j / 200.0);
  for (int j = 0; j <= largest; j++) severity[j] /= total;
  double *mass = calloc(n, sizeof *mass), *cdf = calloc(n, sizeof *cdf);
  TIME((void)0, panjer(severity, largest, 30, n, mass, cdf));
  result_f64(mass, n);
  result_f64(cdf, n);
}
