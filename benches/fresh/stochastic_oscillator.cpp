// group: reuse
// Position of each close between the lowest low and highest high of the recent bars.
#include <algorithm>
#include <vector>

#include "bench.h"

struct Bar {
  double open, high, low, close;
};

KERNEL std::vector<double> percent_k(const std::vector<Bar> &bars, size_t period) {
  std::vector<double> k(bars.size(), 50.0);
  for (size_t i = period - 1; i < bars.size(); ++i) {
    double highest = bars[i].high, lowest = bars[i].low;
    for (size_t back = 1; back < period; ++back) {
      highest = std::max(highest, bars[i - back].high);
      lowest = std::min(lowest, bars[i - back].low);
    }
    k[i] = 100 * (bars[i].close - lowest) / (highest - lowest);
  }
  return k;
}

int main(int argc, char **argv) {
  size_t n = opaque(150001), period = opaque(55);
  double *v = random_f64(3 * n), level = 1000;
  std::vector<Bar> bars(n);
  for (Bar &b : bars) {
    b = {level, level + 0.5 + v[0], level - 0.5 - v[1], level + v[2] - 0.5};
    level = b.close;
    v += 3;
  }
  std::vector<double> k;
  TIME((void)0, k = percent_k(bars, period));
  result_f64(k.data(), n);
}
