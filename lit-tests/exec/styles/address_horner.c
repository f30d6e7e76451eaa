// Three dimensions, flattened in Horner's form.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sum_middle_axis(int n, int m, int p, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++) sums[i * p + k] += a[(i * m + j) * p + k];
}

DRIVER void run(int n, int m, int p) { sum_middle_axis(n, m, p, new_floats(n * p), new_floats(n * m * p)); }

int main(void) { each_shape(run); }
