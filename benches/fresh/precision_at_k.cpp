// group: reuse
// For each cut-off of a ranked list, the precision among the results up to it.
#include <algorithm>
#include <vector>

#include "bench.h"

KERNEL std::vector<double> precision_curve(const std::vector<int> &grade, int relevant) {
  std::vector<double> precision(grade.size());
  for (size_t k = 1; k <= grade.size(); ++k) {
    auto hits = std::count_if(grade.begin(), grade.begin() + k, [&](int g) { return g >= relevant; });
    precision[k - 1] = static_cast<double>(hits) / k;
  }
  return precision;
}

int main(int argc, char **argv) {
  long n = opaque(9001);
  int *g = random_i32(n, 5), relevant = opaque(3);
  std::vector<int> grade(g, g + n);
  std::vector<double> precision;
  TIME((void)0, precision = precision_curve(grade, relevant));
  result_f64(precision.data(), n);
}
