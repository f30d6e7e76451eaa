// group: nest
// Lomb-Scargle power of an unevenly sampled, zero-mean signal at each trial frequency.
#include "bench.h"
#include <math.h>

KERNEL void lomb_scargle(const double *t, const double *y, int n, const double *omega, int nfreq, double *power) {
  for (int f = 0; f < nfreq; f++) {
    double yc = 0, ys = 0, cc = 0, ss = 0, cs = 0;
    for (int i = 0; i < n; i++) {
      double c = cos(omega[f] * t[i]), s = sin(omega[f] * t[i]);
      yc += y[i] * c;
      ys += y[i] * s;
      cc += c * c;
      ss += s * s;
      cs += c * s;
    }
    double phase = 0.5 * atan2(2 * cs, cc - ss), c = cos(phase), s = sin(phase);
    double re = c * yc + s * ys, im = c * ys - s * yc;
    power[f] = 0.5 * (re * re / (c * c * cc + 2 * c * s * cs + s * s * ss) +
                      im * im / (c * c * ss - 2 * c * s * cs + s * s * cc));
  }
}

int main(int argc, char **argv) {
  int n = opaque(640), nfreq = opaque(400);
  double *t = random_f64(n), *y = random_f64(n);
  double *omega = malloc(nfreq * sizeof *omega), *power = malloc(nfreq * sizeof *power);
  for (int i = 0; i < n; i++) {
    t[i] += i;
    y[i] += sin(0.83 * t[i]) - 0.5;
  }
  for (int f = 0; f < nfreq; f++) omega[f] = 0.02 + 0.007 * f;
  TIME((void)0, lomb_scargle(t, y, n, omega, nfreq, power));
  result_f64(power, nfreq);
}
