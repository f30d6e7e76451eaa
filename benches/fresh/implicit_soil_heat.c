// group: stencil
// Implicit heat steps in independent soil columns, each solved by the Thomas algorithm.
#include "bench.h"

KERNEL void conduct(int columns, int levels, int steps, const double *kappa, double *temp) {
  double c[levels], d[levels];
  for (int s = 0; s < steps; s++)
    for (int col = 0; col < columns; col++) {
      double *t = temp + col * levels;
      const double *k = kappa + col * levels;
      c[0] = 0;
      d[0] = t[0];
      for (int i = 1; i < levels - 1; i++) {
        double pivot = 1 + k[i - 1] + k[i] - k[i - 1] * c[i - 1];
        c[i] = k[i] / pivot;
        d[i] = (t[i] + k[i - 1] * d[i - 1]) / pivot;
      }
      for (int i = levels - 2; i > 0; i--) t[i] = d[i] + c[i] * t[i + 1];
    }
}

int main(int argc, char **argv) {
  int columns = opaque(2003), levels = opaque(45), steps = opaque(14), n = columns * levels;
  double *kappa = random_f64(n), *initial = random_f64(n), *temp = random_f64(n);
  TIME(memcpy(temp, initial, n * sizeof *temp), conduct(columns, levels, steps, kappa, temp));
  result_f64(temp, n);
}
