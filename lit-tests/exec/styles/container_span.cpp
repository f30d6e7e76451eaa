// Spans, subspans and a range-based loop.
// RUN: %same %s -std=c++20 | FileCheck %s
#include <span>

#include "test.h"

KERNEL void matrix_times_vector(std::span<float> y, std::span<const float> a, std::span<const float> x) {
  size_t start = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (float &out : y) {
    auto row = a.subspan(start, x.size());
    for (size_t k = 0; k < row.size(); k++) out += row[k] * x[k];
    start += x.size();
  }
}

DRIVER std::span<float> new_span(size_t count) { return {new_floats(count), count}; }

DRIVER void run(int n, int m, int p) { matrix_times_vector(new_span(n), new_span(n * p), new_span(p)); }

int main() { each_shape(run); }
