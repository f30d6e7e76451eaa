// Pointers to a row and to a column, taken in the outer loops.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    double *out = c + i * m;
    const double *row = &a[i * p];
    for (int j = 0; j < m; j++) {
      const double *column = b + j;
      for (int k = 0; k < p; k++) out[j] += row[k] * column[k * m];
    }
  }
}

DRIVER void run(int n, int m, int p) { product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m)); }

int main(void) { each_shape(run); }
