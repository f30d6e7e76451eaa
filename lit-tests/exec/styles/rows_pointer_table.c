// Matrices as tables of row pointers, whose rows are not in address order.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, double **c, double **a, double **b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i][j] += a[i][k] * b[k][j];
}

DRIVER void run(int n, int m, int p) {
  // The source reads no table unless every size is positive.
  if (n && m && p) product(n, m, p, new_rows(n, m), new_rows(n, p), new_rows(p, m));
  else product(n, m, p, NULL, NULL, NULL);
}

int main(void) { each_shape(run); }
