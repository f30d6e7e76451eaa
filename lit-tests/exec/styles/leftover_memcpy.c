// Each row of the result starts as a copy.
// RUN: %same %s | FileCheck %s
#include <string.h>

#include "test.h"

KERNEL void biased_product(int n, int m, int p, float *c, const float *a, const float *b, const float *bias) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    memcpy(&c[i * m], bias, m * sizeof *c);
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
  }
}

DRIVER void run(int n, int m, int p) {
  biased_product(n, m, p, new_floats(n * m), new_floats(n * p), new_floats(p * m), new_floats(m));
}

int main(void) { each_shape(run); }
