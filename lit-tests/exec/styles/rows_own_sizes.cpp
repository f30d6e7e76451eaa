// Rows that carry their own sizes, and a row pointer that LLVM hands from one iteration to the next.
// RUN: %same %s | FileCheck %s
#include <algorithm>
#include <numeric>
#include <string>

#include "test.h"

using Matrix = std::vector<std::vector<double>>;

KERNEL void by_size(const Matrix &a, const double *x, double *y) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}every row
  for (size_t i = 0; i < a.size(); i++) {
    double sum = 0;
    for (size_t j = 0; j < a[i].size(); j++) sum += a[i][j] * x[j];
    y[i] = sum;
  }
}

KERNEL void by_iterators(const Matrix &a, const double *x, double *y) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}every row
  for (const auto &row : a) *y++ = std::inner_product(row.begin(), row.end(), x, 0.0);
}

struct Series {
  const double *values;
  int length;
};

KERNEL void by_field(int n, const Series *all, double *y) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}every row
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < all[i].length; j++) sum += all[i].values[j];
    y[i] = sum;
  }
}

KERNEL void from_row_above(Matrix &a, size_t m) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (size_t i = 1; i < a.size(); i++)
    for (size_t j = 1; j < m; j++) a[i][j] = a[i - 1][j - 1] * 0.5 + std::min(a[i - 1][j], a[i][j - 1]);
}

DRIVER void run(int n, int m, int p) {
  for (int longer = -1; longer < n; longer += n / 2 + 1) {
    Matrix a;
    std::vector<Series> all;
    for (int i = 0; i < n; i++) a.push_back(new_vector(m + (i == longer)));
    for (auto &row : a) all.push_back({row.data(), (int)row.size()});
    by_size(a, new_doubles(m + 1), new_doubles(n));
    by_iterators(a, new_doubles(m + 1), new_doubles(n));
    by_field(n, all.data(), new_doubles(n));
    from_row_above(a, m);
    for (auto &row : a) show_vector(row);
  }
}

int main() { each_shape(run); }
