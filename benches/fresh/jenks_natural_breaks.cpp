// group: nest
// Optimal division of sorted values into classes of least squared deviation, by dynamic programming.
#include <algorithm>
#include <limits>
#include <vector>

#include "bench.h"

template <class T> using Table = std::vector<std::vector<T>>;

KERNEL void natural_breaks(const std::vector<double> &x, int classes, Table<double> &cost, Table<int> &start) {
  const int n = x.size();
  for (auto &row : cost) std::fill(row.begin(), row.end(), std::numeric_limits<double>::max() / 4);
  cost[0][0] = 0;
  for (int end = 1; end <= n; ++end) {
    double sum = 0, squares = 0;
    for (int first = end - 1; first >= 0; --first) {
      sum += x[first];
      squares += x[first] * x[first];
      const double deviation = squares - sum * sum / (end - first);
      for (int c = 1; c <= classes; ++c)
        if (cost[first][c - 1] + deviation < cost[end][c]) {
          cost[end][c] = cost[first][c - 1] + deviation;
          start[end][c] = first;
        }
    }
  }
}

int main(int argc, char **argv) {
  int n = opaque(1400), classes = opaque(7);
  double *u = random_f64(n);
  std::vector<double> x(u, u + n);
  std::sort(x.begin(), x.end());
  Table<double> cost(n + 1, std::vector<double>(classes + 1));
  Table<int> start(n + 1, std::vector<int>(classes + 1));
  TIME((void)0, natural_breaks(x, classes, cost, start));
  result_f64(&cost[n][1], classes);
  result_exact(&start[n][1], classes);
}
