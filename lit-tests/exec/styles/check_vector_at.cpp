// `vector::at` on every access. When one throws, exactly the earlier updates have happened.
// RUN: %same %s | FileCheck %s
#include <stdexcept>
#include <vector>

#include "test.h"

using Vector = std::vector<double>;

KERNEL void product(size_t n, size_t m, size_t p, Vector &c, const Vector &a, const Vector &b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < p; k++) c.at(i * m + j) += a.at(i * p + k) * b.at(k * m + j);
}

DRIVER void run(int n, int m, int p) {
  // Each operand in turn lacks its last element, and then none does.
  for (int cut = 0; cut < 4; cut++) {
    Vector c = new_vector(MAX(n * m - (cut == 0), 0));
    try {
      product(n, m, p, c, new_vector(MAX(n * p - (cut == 1), 0)), new_vector(MAX(p * m - (cut == 2), 0)));
    } catch (const std::out_of_range &error) {
      printf(" %s", error.what());
    }
    show_vector(c);
  }
}

int main() { each_shape(run); }
