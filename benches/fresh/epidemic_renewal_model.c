// group: reuse
// Daily infections in each region from the renewal equation, and the hospital beds that they occupy.
#include "bench.h"
#include <math.h>

KERNEL void simulate(int regions, int days, const double *population, double r[regions][days],
                     const double *generation, int max_lag, int stay, double cases[regions][days],
                     double beds[regions][days]) {
  for (int g = 0; g < regions; g++) {
    cases[g][0] = 20;
    double susceptible = population[g] - cases[g][0];
    for (int t = 1; t < days; t++) {
      double pressure = 0;
      for (int lag = 1; lag <= max_lag && lag <= t; lag++) pressure += generation[lag - 1] * cases[g][t - lag];
      cases[g][t] = r[g][t] * pressure * susceptible / population[g];
      susceptible -= cases[g][t];
    }
    for (int t = 0; t < days; t++) {
      double recent = 0;
      for (int s = t < stay ? 0 : t - stay + 1; s <= t; s++) recent += cases[g][s];
      beds[g][t] = 0.03 * recent;
    }
  }
}

int main(int argc, char **argv) {
  int regions = opaque(150), days = opaque(365), max_lag = opaque(28), stay = opaque(12);
  double *population = random_f64(regions), *generation = malloc(max_lag * sizeof *generation), total = 0;
  double(*r)[days] = (void *)random_f64(regions * days);
  double(*cases)[days] = malloc(regions * sizeof *cases), (*beds)[days] = malloc(regions * sizeof *beds);
  for (int k = 0; k < max_lag; k++) total += generation[k] = (k + 1) * exp(-(k + 1) / 3.0);
  for (int k = 0; k < max_lag; k++) generation[k] /= total;
  for (int g = 0; g < regions; g++) {
    population[g] = 1e5 + 9e5 * population[g];
    for (int t = 0; t < days; t++) r[g][t] = 1.1 + 0.3 * r[g][t];
  }
  TIME((void)0, simulate(regions, days, population, r, generation, max_lag, stay, cases, beds));
  result_f64(cases, regions * days);
  result_f64(beds, regions * days);
}
