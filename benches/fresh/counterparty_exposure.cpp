// group: nest
// Expected and peak positive exposure at each date, netting a cube of trade values within each scenario.
#include <algorithm>
#include <vector>

#include "bench.h"

struct Cube {
  size_t trades, dates, scenarios;
  std::vector<double> values;
  double operator()(size_t t, size_t d, size_t s) const { return values[(t * dates + d) * scenarios + s]; }
};

KERNEL void exposure(const Cube &npv, double collateral, std::vector<double> &expected, std::vector<double> &peak) {
  for (size_t d = 0; d < npv.dates; ++d) {
    expected[d] = peak[d] = 0;
    for (size_t s = 0; s < npv.scenarios; ++s) {
      double net = 0;
      for (size_t t = 0; t < npv.trades; ++t) net += npv(t, d, s);
      const double owed = std::max(net - collateral, 0.0);
      expected[d] += owed / npv.scenarios;
      peak[d] = std::max(peak[d], owed);
    }
  }
}

int main(int argc, char **argv) {
  Cube npv{size_t(opaque(75)), size_t(opaque(41)), size_t(opaque(1000)), {}};
  size_t n = npv.trades * npv.dates * npv.scenarios;
  double *u = random_f64(n);
  for (size_t i = 0; i < n; ++i) npv.values.push_back(1000 * (u[i] - 0.48));
  std::vector<double> expected(npv.dates), peak(npv.dates);
  TIME((void)0, exposure(npv, 500, expected, peak));
  result_f64(expected.data(), npv.dates);
  result_f64(peak.data(), npv.dates);
}
