// LLVM copies the nest for each value of a condition that does not change.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, float *c, const float *a, const float *b, int transposed, const float *bias) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * (transposed ? b[j * p + k] : b[k * m + j]);
      c[i * m + j] = bias ? sum + bias[j] : sum;
    }
}

DRIVER void run(int n, int m, int p) {
  for (int way = 0; way < 4; way++)
    product(n, m, p, new_floats(n * m), new_floats(n * p), new_floats(p * m), way & 1, way & 2 ? new_floats(m) : NULL);
}

int main(void) { each_shape(run); }
