// Rows of a vector of vectors, each checked against its own size.
// RUN: %same %s | FileCheck %s
#include <stdexcept>

#include "test.h"

using Grid = std::vector<std::vector<double>>;

KERNEL void multiply(int n, int m, int p, Grid &c, const Grid &a, const Grid &b) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest: {{.*}} every row passes its checks
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++) sum += a.at(i).at(k) * b.at(k).at(j);
      c.at(i).at(j) = sum;
    }
}

DRIVER Grid new_grid(int rows, int columns) {
  Grid grid;
  for (int i = 0; i < rows; i++) grid.push_back(new_vector(columns));
  return grid;
}

DRIVER void run(int n, int m, int p) {
  Grid a = new_grid(n, p), b = new_grid(p, m);
  for (int is_short = 0; is_short < 2; is_short++) {
    Grid c = new_grid(n, m);
    if (is_short && n && p) a[n / 2].pop_back();
    try {
      multiply(n, m, p, c, a, b);
    } catch (const std::out_of_range &) {
      printf(" thrown");
    }
    for (const auto &row : c) show_vector(row);
  }
}

int main() { each_shape(run); }
