// With permission to reorder, floating-point sums and products get private copies. The data is exact in any order.
// RUN: %same %s -ffast-math | FileCheck %s
#include "test.h"

KERNEL float sum(int n, float total, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

KERNEL float dot(int n, float total, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

KERNEL float product(int n, float total, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a * reduction
  for (int i = 0; i < n; i++) total *= a[i];
  return total;
}

DRIVER void run(int n) {
  show_real(sum(n, 0.5f, new_whole_floats(n)));
  show_real(dot(n, 0.5f, new_whole_floats(n), new_whole_floats(n)));
  float *factors = new_floats(n);
  for (int i = 0; i < n; i++) factors[i] = (factors[i] < 0 ? -1 : 1) * (i % 256 == 2 ? 2 : 1);
  show_real(product(n, 3, factors));
}

int main(void) { each_length(run); }
