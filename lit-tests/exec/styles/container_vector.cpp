// Bases and bounds that come from `std::vector`.
// RUN: %same %s | FileCheck %s
#include <vector>

#include "test.h"

KERNEL void weighted_column_sums(std::vector<double> &sums, const std::vector<double> &a,
                                 const std::vector<double> &weights) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t j = 0; j < sums.size(); j++)
    for (size_t i = 0; i < weights.size(); i++) sums[j] += a[i * sums.size() + j] * weights[i];
}

DRIVER void run(int n, int m, int p) {
  auto sums = new_vector(m);
  weighted_column_sums(sums, new_vector(n * m), new_vector(n));
  show_vector(sums);
}

int main() { each_shape(run); }
