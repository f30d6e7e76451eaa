// The fast arm treats `c[i * ldc + j]` as two subscripts, which needs `j` to stay within a row.
// RUN: %same %s --arms | FileCheck %s
#include "test.h"

KERNEL void product(int n, float *c, int ldc, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * ldc + j] += a[i * n + k] * b[k * n + j];
}

enum { N = 37 };

DRIVER void run(const char *call, int ldc) {
  announce(call);
  product(N, new_floats((N - 1) * ldc + N), ldc, new_floats(N * N), new_floats(N * N));
  show_arrays();
}

int main(void) {
  // CHECK: call: rows touch
  // CHECK-NEXT: fast arm
  run("rows touch", N);
  // CHECK-NEXT: call: rows share a cell
  // CHECK-NEXT: original loop
  run("rows share a cell", N - 1);
  // CHECK: call: rows coincide
  // CHECK-NEXT: original loop
  run("rows coincide", 0);
}
