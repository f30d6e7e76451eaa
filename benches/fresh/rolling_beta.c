// group: reuse
// Slope of each stock's returns against the market's over a rolling window.
#include "bench.h"

KERNEL void rolling_beta(double **stock, const double *market, int stocks, int days, int window,
                         double **beta) {
  for (int s = 0; s < stocks; s++)
    for (int d = 0; d + window <= days; d++) {
      double sx = 0, sy = 0, sxx = 0, sxy = 0;
      for (int k = 0; k < window; k++) {
        double x = market[d + k], y = stock[s][d + k];
        sx += x;
        sy += y;
        sxx += x * x;
        sxy += x * y;
      }
      beta[s][d] = (window * sxy - sx * sy) / (window * sxx - sx * sx);
    }
}

int main(int argc, char **argv) {
  int stocks = opaque(29), days = opaque(2519), window = opaque(126), n = days - window + 1;
  double *market = random_f64(days), *all = random_f64(stocks * n);
  double **stock = malloc(stocks * sizeof *stock), **beta = malloc(stocks * sizeof *beta);
  for (int s = 0; s < stocks; s++) {
    stock[s] = random_f64(days);
    for (int d = 0; d < days; d++) stock[s][d] += market[d];
    beta[s] = all + s * n;
  }
  TIME((void)0, rolling_beta(stock, market, stocks, days, window, beta));
  result_f64(all, stocks * n);
}
