// Bytes of either signedness that feed a 32-bit sum.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, int *c, const unsigned char *a, const signed char *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

DRIVER void run(int n, int m, int p) {
  product(n, m, p, new_ints(n * m), new_bytes(n * p), (signed char *)new_bytes(p * m));
}

int main(void) { each_shape(run); }
