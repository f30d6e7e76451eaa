// group: nest
// Chooses the next two taxa for neighbor joining, by the smallest entry of the Q matrix.
#include <limits>
#include <numeric>
#include <vector>

#include "bench.h"

struct Join {
  size_t first, second;
  double q;
};

KERNEL Join closest_pair(const std::vector<std::vector<double>> &distance, std::vector<double> &divergence) {
  const size_t taxa = distance.size();
  for (size_t i = 0; i < taxa; ++i) divergence[i] = std::accumulate(distance[i].begin(), distance[i].end(), 0.0);
  Join best{0, 0, std::numeric_limits<double>::max()};
  for (size_t i = 1; i < taxa; ++i)
    for (size_t j = 0; j < i; ++j) {
      const double q = (taxa - 2) * distance[i][j] - divergence[i] - divergence[j];
      if (q < best.q) best = {i, j, q};
    }
  return best;
}

int main(int argc, char **argv) {
  const size_t taxa = opaque(1100);
  std::vector<std::vector<double>> distance(taxa, std::vector<double>(taxa));
  for (size_t i = 0; i < taxa; ++i)
    for (size_t j = 0; j < i; ++j) distance[i][j] = distance[j][i] = 0.05 + random_bits() / 2147483659.0;
  std::vector<double> divergence(taxa);
  Join join{};
  TIME((void)0, join = closest_pair(distance, divergence));
  result_f64(divergence.data(), taxa);
  result_f64(&join.q, 1);
  result_exact(&join.first, 1);
  result_exact(&join.second, 1);
}
