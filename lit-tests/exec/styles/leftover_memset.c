// LLVM turns the loop that clears a row into `memset`.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) c[i * m + j] = 0;
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++) c[i * m + j] += a[i * p + k] * b[k * m + j];
  }
}

DRIVER void run(int n, int m, int p) { product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m)); }

int main(void) { each_shape(run); }
