// group: stencil
// Distribution of the number of successes in unequal trials, convolved in place and summed into an upper tail.
#include <algorithm>
#include <numeric>
#include <vector>

#include "bench.h"

KERNEL void success_counts(const std::vector<double> &chance, std::vector<double> &pmf, std::vector<double> &tail) {
  std::fill(pmf.begin(), pmf.end(), 0.0);
  pmf[0] = 1;
  size_t seen = 0;
  for (double p : chance) {
    for (size_t k = ++seen; k > 0; --k) pmf[k] = pmf[k] * (1 - p) + pmf[k - 1] * p;
    pmf[0] *= 1 - p;
  }
  std::partial_sum(pmf.rbegin(), pmf.rend(), tail.rbegin());
}

int main(int argc, char **argv) {
  size_t panels = opaque(90), n = opaque(700);
  std::vector<std::vector<double>> chance(panels), tail(panels, std::vector<double>(n + 1));
  for (auto &c : chance) {
    double *u = random_f64(n);
    for (size_t i = 0; i < n; ++i) c.push_back(0.3 + 0.4 * u[i]);
  }
  std::vector<double> pmf(n + 1);
  TIME((void)0, for (size_t p = 0; p < panels; ++p) success_counts(chance[p], pmf, tail[p]));
  for (auto &t : tail) result_f64(t.data(), t.size());
}
