// group: nest
// Payoff of a basket call in each scenario, correlating the shocks with a triangular factor.
#include "bench.h"

KERNEL double basket(int paths, int assets, const double *chol, const double *shock,
                     const double *weight, double strike, double *payoff) {
  double total = 0;
  for (int p = 0; p < paths; p++) {
    const double *z = &shock[p * assets];
    double level = 0;
    for (int a = 0; a < assets; a++) {
      double move = 0;
      for (int k = 0; k <= a; k++) move += chol[a * assets + k] * z[k];
      level += weight[a] * (1 + 0.05 * move);
    }
    payoff[p] = level > strike ? level - strike : 0;
    total += payoff[p];
  }
  return total / paths;
}

int main(int argc, char **argv) {
  int paths = opaque(100003), assets = opaque(13);
  double *chol = random_f64(assets * assets), *shock = random_f64(paths * assets);
  double *weight = random_f64(assets), *payoff = random_f64(paths), strike = 0, price = 0;
  for (int i = 0; i < paths * assets; i++) shock[i] -= 0.5;
  for (int a = 0; a < assets; a++) strike += weight[a];
  TIME((void)0, price = basket(paths, assets, chol, shock, weight, strike, payoff));
  result_f64(payoff, paths);
  result_f64(&price, 1);
}
