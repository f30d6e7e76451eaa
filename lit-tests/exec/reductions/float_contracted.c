// By default clang joins the multiply and the add into `fmuladd`. The data is exact whether or not they are fused.
// RUN: %same %s -ffp-contract=on | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, float *c, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] -= a[i * p + k] * b[k * m + j];
}

KERNEL float dot(int n, const float *a, const float *b) {
#pragma clang fp reassociate(on)
  float total = 0.5f;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

DRIVER void run(int n, int m, int p) {
  product(n, m, p, new_whole_floats(n * m), new_whole_floats(n * p), new_whole_floats(p * m));
  show_real(dot(n * p, new_whole_floats(n * p), new_whole_floats(n * p)));
}

int main(void) { each_shape(run); }
