// group: idiom
// Running integral of an unevenly sampled signal by the trapezoid rule.
#include "bench.h"

KERNEL void cumtrapz(const double *t, const double *y, unsigned n, double *area) {
  area[0] = 0;
  for (unsigned i = 1; i < n; i++)
    area[i] = area[i - 1] + 0.5 * (t[i] - t[i - 1]) * (y[i] + y[i - 1]);
}

int main(int argc, char **argv) {
  unsigned n = opaque(1900009);
  double *t = random_f64(n), *y = random_f64(n), *area = random_f64(n);
  for (unsigned i = 1; i < n; i++) t[i] += t[i - 1];
  TIME((void)0, cumtrapz(t, y, n, area));
  result_f64(area, n);
}
