// group: reuse
// Evolves forward rates along Monte Carlo paths of a one-factor LIBOR market model under the spot measure.
#include "bench.h"
#include <math.h>

KERNEL void evolve(const double *initial, const double *vol, int tenors, double tau, const double *shock, int paths,
                   double *rate, double *discount) {
  for (int p = 0; p < paths; p++) {
    for (int i = 0; i < tenors; i++) rate[i] = initial[i];
    for (int t = 0; t < tenors - 1; t++) {
      double dw = sqrt(tau) * shock[p * tenors + t];
      for (int i = tenors - 1; i > t; i--) {
        double drift = 0, sigma = vol[i - t - 1];
        for (int j = t + 1; j <= i; j++) drift += tau * rate[j] * vol[j - t - 1] / (1 + tau * rate[j]);
        rate[i] *= exp((sigma * drift - 0.5 * sigma * sigma) * tau + sigma * dw);
      }
    }
    double numeraire = 1;
    for (int i = 0; i < tenors; i++) numeraire *= 1 + tau * rate[i];
    discount[p] = 1 / numeraire;
  }
}

int main(int argc, char **argv) {
  int tenors = opaque(40), paths = opaque(256);
  double *initial = random_f64(tenors), *vol = random_f64(tenors), *shock = random_f64(paths * tenors);
  for (int i = 0; i < tenors; i++) {
    initial[i] = 0.03 + 0.01 * initial[i];
    vol[i] = 0.15 + 0.05 * vol[i];
  }
  for (int i = 0; i < paths * tenors; i++) shock[i] = sqrt(12) * (shock[i] - 0.5);
  double *rate = malloc(tenors * sizeof *rate), *discount = malloc(paths * sizeof *discount);
  TIME((void)0, evolve(initial, vol, tenors, 0.25, shock, paths, rate, discount));
  result_f64(discount, paths);
}
