// Three dimensions, flattened with products of their sizes.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sum_first_axis(int n, int m, int p, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int k = 0; k < p; k++)
      for (int i = 0; i < n; i++) sums[j * p + k] += a[i * m * p + j * p + k];
}

DRIVER void run(int n, int m, int p) { sum_first_axis(n, m, p, new_floats(m * p), new_floats(n * m * p)); }

int main(void) { each_shape(run); }
