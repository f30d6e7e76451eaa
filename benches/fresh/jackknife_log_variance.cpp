// group: reuse
// Leave-one-out estimates of a sample's log variance, and their jackknife standard error.
#include <cmath>
#include <vector>

#include "bench.h"

KERNEL double jackknife(const std::vector<double> &x, std::vector<double> &theta) {
  const int n = x.size();
  for (int out = 0; out < n; ++out) {
    double sum = 0, sum_sq = 0;
    for (int i = 0; i < n; ++i) {
      if (i == out) continue;
      sum += x[i];
      sum_sq += x[i] * x[i];
    }
    theta[out] = std::log((sum_sq - sum * sum / (n - 1)) / (n - 2));
  }
  double mean = 0, spread = 0;
  for (double t : theta) mean += t / n;
  for (double t : theta) spread += (t - mean) * (t - mean);
  return std::sqrt(spread * (n - 1) / n);
}

int main(int argc, char **argv) {
  const int n = opaque(2000);
  const double *u = random_f64(n);
  std::vector<double> x(u, u + n), theta(n);
  double error = 0;
  TIME((void)0, error = jackknife(x, theta));
  result_f64(theta.data(), n);
  result_f64(&error, 1);
}
