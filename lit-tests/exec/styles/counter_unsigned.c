// 32-bit unsigned subscripts, which may wrap around.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(unsigned n, unsigned m, unsigned p, float *c, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      for (unsigned k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

DRIVER void run(int n, int m, int p) { product(n, m, p, new_floats(n * m), new_floats(n * p), new_floats(p * m)); }

int main(void) { each_shape(run); }
