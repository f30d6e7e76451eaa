// 64-bit unsigned counters, whose arithmetic carries no promise against wrapping.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(size_t n, size_t m, size_t p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++) {
      double sum = 0;
      for (size_t k = 0; k < p; k++) sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

DRIVER void run(int n, int m, int p) { product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m)); }

int main(void) { each_shape(run); }
