// Pointers that carry on from one run of a loop to the next.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product_with_transpose(int n, int m, int p, float *c, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++, a += p) {
    const float *right = b;
    for (int j = 0; j < m; j++) {
      const float *left = a;
      float sum = 0;
      for (int k = 0; k < p; k++) sum += *left++ * *right++;
      *c++ = sum;
    }
  }
}

DRIVER void run(int n, int m, int p) {
  product_with_transpose(n, m, p, new_floats(n * m), new_floats(n * p), new_floats(m * p));
}

int main(void) { each_shape(run); }
