// Loops that count down must also sum downwards.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void signed_product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = n - 1; i >= 0; i--)
    for (int j = m - 1; j >= 0; j--)
      for (int k = p - 1; k >= 0; k--) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void unsigned_column_sums(size_t n, size_t m, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t j = m; j-- > 0;)
    for (size_t i = n; i-- > 0;) sums[j] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  signed_product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  unsigned_column_sums(n, m, new_floats(m), new_floats(n * m));
}

int main(void) { each_shape(run); }
