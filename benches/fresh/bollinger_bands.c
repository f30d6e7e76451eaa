// group: reuse
// Bands two standard deviations around a rolling mean, with two passes over each window.
#include <math.h>

#include "bench.h"

KERNEL void bollinger(const double *close, int n, int period, double *upper, double *lower) {
  for (int i = period - 1; i < n; i++) {
    double mean = 0, var = 0;
    for (int j = i - period + 1; j <= i; j++) mean += close[j];
    mean /= period;
    for (int j = i - period + 1; j <= i; j++) var += (close[j] - mean) * (close[j] - mean);
    double sd = sqrt(var / period);
    upper[i] = mean + 2 * sd;
    lower[i] = mean - 2 * sd;
  }
}

int main(int argc, char **argv) {
  int n = opaque(120011), period = opaque(50);
  double *close = random_f64(n), *upper = calloc(n, sizeof *upper), *lower = calloc(n, sizeof *lower);
  for (int i = 0; i < n; i++) close[i] += 40;
  TIME((void)0, bollinger(close, n, period, upper, lower));
  result_f64(upper, n);
  result_f64(lower, n);
}
