// Steps other than 1, with bounds that they do not divide.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sparse_product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 1; i < n; i += 2)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k += 3) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void even_column_sums(int n, int m, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j += 2)
    for (int i = n - 1; i >= 0; i -= 4) sums[j] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  sparse_product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  even_column_sums(n, m, new_floats(m), new_floats(n * m));
}

int main(void) { each_shape(run); }
