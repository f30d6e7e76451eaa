// A hardened standard library checks every `operator[]`.
// RUN: %same %s -D_GLIBCXX_ASSERTIONS | FileCheck %s
#include <vector>

#include "test.h"

KERNEL void column_sums(size_t n, size_t m, std::vector<double> &sums, const std::vector<double> &a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t j = 0; j < m; j++)
    for (size_t i = 0; i < n; i++) sums[j] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  auto sums = new_vector(m);
  column_sums(n, m, sums, new_vector(n * m));
  show_vector(sums);
}

int main() { each_shape(run); }
