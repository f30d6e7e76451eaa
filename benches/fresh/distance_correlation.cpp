// group: nest
// Szekely's distance correlation of two samples, from their double-centred distance matrices.
#include <cmath>
#include <numeric>
#include <vector>

#include "bench.h"

KERNEL double distance_correlation(const std::vector<double> &x, const std::vector<double> &y) {
  const size_t n = x.size();
  std::vector<double> row_x(n), row_y(n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      row_x[i] += std::abs(x[i] - x[j]);
      row_y[i] += std::abs(y[i] - y[j]);
    }
    row_x[i] /= n;
    row_y[i] /= n;
  }
  const double grand_x = std::accumulate(row_x.begin(), row_x.end(), 0.0) / n;
  const double grand_y = std::accumulate(row_y.begin(), row_y.end(), 0.0) / n;
  double cov = 0, var_x = 0, var_y = 0;
  for (size_t i = 0; i < n; ++i)
    for (size_t j = 0; j < n; ++j) {
      const double a = std::abs(x[i] - x[j]) - row_x[i] - row_x[j] + grand_x;
      const double b = std::abs(y[i] - y[j]) - row_y[i] - row_y[j] + grand_y;
      cov += a * b;
      var_x += a * a;
      var_y += b * b;
    }
  return std::sqrt(cov / std::sqrt(var_x * var_y));
}

int main(int argc, char **argv) {
  const size_t n = opaque(1200);
  const double *u = random_f64(n), *noise = random_f64(n);
  std::vector<double> x(u, u + n), y(n);
  for (size_t i = 0; i < n; ++i) y[i] = x[i] * (1 - x[i]) + 0.1 * noise[i];
  double dcor = 0;
  TIME((void)0, dcor = distance_correlation(x, y));
  result_f64(&dcor, 1);
}
