// group: nest
// Chain-ladder claims reserve of each line of business, from its monthly triangle of cumulative payments.
#include <vector>

#include "bench.h"

using Triangle = std::vector<std::vector<double>>;

KERNEL std::vector<double> reserves(const std::vector<Triangle> &lines) {
  std::vector<double> reserve;
  for (const Triangle &paid : lines) {
    const size_t n = paid.size();
    std::vector<double> factor(n - 1);
    for (size_t dev = 0; dev + 1 < n; ++dev) {
      double before = 0, after = 0;
      for (size_t origin = 0; origin + dev + 1 < n; ++origin) {
        before += paid[origin][dev];
        after += paid[origin][dev + 1];
      }
      factor[dev] = after / before;
    }
    double outstanding = 0;
    for (size_t origin = 1; origin < n; ++origin) {
      double ultimate = paid[origin].back();
      for (size_t dev = n - 1 - origin; dev < n - 1; ++dev) ultimate *= factor[dev];
      outstanding += ultimate - paid[origin].back();
    }
    reserve.push_back(outstanding);
  }
  return reserve;
}

int main(int argc, char **argv) {
  const size_t months = opaque(180);
  std::vector<Triangle> lines(opaque(48), Triangle(months));
  for (auto &paid : lines)
    for (size_t origin = 0; origin < months; ++origin) {
      double total = 0;
      for (size_t dev = 0; origin + dev < months; ++dev) {
        total += (500.0 + random_bits() % 1000) / (1 + 0.07 * dev * dev);
        paid[origin].push_back(total);
      }
    }
  std::vector<double> reserve;
  TIME((void)0, reserve = reserves(lines));
  result_f64(reserve.data(), reserve.size());
}
