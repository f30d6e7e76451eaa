// Subscripts that come from data leave the rest of the nest free to move.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void gathered_product(int n, int m, int p, float *c, const unsigned char *a, const float *b,
                             const float *palette) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += palette[a[i * p + k]] * b[k * m + j];
}

KERNEL void sums_by_group(int n, int m, float *restrict sums, const float *a, const int *group) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) sums[group[i] * m + j] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  gathered_product(n, m, p, new_floats(n * m), new_bytes(n * p), new_floats(p * m), new_floats(256));
  sums_by_group(n, m, new_floats(3 * m), new_floats(n * m), new_indices(n, 3));
}

int main(void) { each_shape(run); }
