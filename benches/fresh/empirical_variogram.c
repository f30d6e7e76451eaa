// group: idiom
// Semivariance of borehole grades, with every pair of samples binned by its separation.
#include <math.h>

#include "bench.h"

struct sample {
  double east, north, grade;
};

KERNEL void variogram(const struct sample *s, size_t n, double lag, size_t bins, double *semi, long *pairs) {
  for (size_t b = 0; b < bins; b++) semi[b] = 0, pairs[b] = 0;
  for (size_t i = 1; i < n; i++)
    for (size_t j = 0; j < i; j++) {
      double de = s[i].east - s[j].east, dn = s[i].north - s[j].north, dg = s[i].grade - s[j].grade;
      size_t b = (size_t)(sqrt(de * de + dn * dn) / lag);
      if (b >= bins) continue;
      semi[b] += dg * dg;
      pairs[b]++;
    }
  for (size_t b = 0; b < bins; b++)
    if (pairs[b]) semi[b] /= 2 * pairs[b];
}

int main(int argc, char **argv) {
  size_t n = opaque(2000), bins = opaque(30);
  double *u = random_f64(3 * n), *semi = calloc(bins, sizeof *semi);
  struct sample *s = malloc(n * sizeof *s);
  for (size_t i = 0; i < n; i++) s[i] = (struct sample){900 * u[3 * i], 700 * u[3 * i + 1], u[3 * i + 2]};
  long *pairs = calloc(bins, sizeof *pairs);
  TIME((void)0, variogram(s, n, 25, bins, semi, pairs));
  result_f64(semi, bins);
  result_exact(pairs, bins);
}
