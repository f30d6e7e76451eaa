// group: nest
// Volatility of each candidate portfolio, as a quadratic form in the covariance matrix.
#include <cmath>
#include <vector>

#include "bench.h"

using Table = std::vector<std::vector<double>>;

KERNEL std::vector<double> volatilities(const Table &portfolios, const Table &cov) {
  std::vector<double> risk;
  for (const auto &w : portfolios) {
    double variance = 0.0;
    for (size_t i = 0; i < w.size(); ++i)
      for (size_t j = 0; j < w.size(); ++j) variance += w[i] * cov[i][j] * w[j];
    risk.push_back(std::sqrt(variance));
  }
  return risk;
}

static Table random_table(long rows, long cols) {
  Table t;
  double *v = random_f64(rows * cols);
  for (long i = 0; i < rows; ++i) t.emplace_back(v + i * cols, v + (i + 1) * cols);
  return t;
}

int main(int argc, char **argv) {
  long assets = opaque(187), count = opaque(301);
  Table portfolios = random_table(count, assets), cov = random_table(assets, assets);
  std::vector<double> risk;
  TIME((void)0, risk = volatilities(portfolios, cov));
  result_f64(risk.data(), count);
}
