// Bounds with a minimum, a maximum or a division.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void banded_product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = MAX(i - 9, 0); k < MIN(i + 10, p); k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void halved_product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < (n + 2) / 3; i++)
    for (int j = 0; j < m; j++)
      for (int k = i / 2; k < p / 2; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

DRIVER void run(int n, int m, int p) {
  banded_product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  halved_product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
}

int main(void) { each_shape(run); }
