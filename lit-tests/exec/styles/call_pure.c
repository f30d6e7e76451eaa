// Calls that become intrinsics, and have no effect but their result.
// RUN: %same %s | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL void distances(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += copysign(fabs(a[i * p + k] - b[k * m + j]), floor(a[i * p + k]));
}

KERNEL void column_bits(int n, int m, int *counts, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) counts[j] += __builtin_popcount(a[i * m + j]);
}

DRIVER void run(int n, int m, int p) {
  distances(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  column_bits(n, m, new_ints(m), new_unsigneds(n * m));
}

int main(void) { each_shape(run); }
