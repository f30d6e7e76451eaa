// Rows that are further apart than they are long. The last row has no padding to stray into.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, double *c, int ldc, const double *a, int lda, const double *b, int ldb) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * ldc + j] += a[i * lda + k] * b[k * ldb + j];
}

DRIVER double *padded(int rows, int columns, int pitch) { return new_doubles(rows ? (rows - 1) * pitch + columns : 0); }

DRIVER void run(int n, int m, int p) {
  product(n, m, p, padded(n, m, m + 3), m + 3, padded(n, p, p), p, padded(p, m, m + 8), m + 8);
}

int main(void) { each_shape(run); }
