// Unless it is forced, the fast arm runs only on enough work to repay its setting up.
// RUN: %same %s --arms --default | FileCheck %s
#include "test.h"

KERNEL void product(int n, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

DRIVER void run(const char *call, int n) {
  announce(call);
  product(n, new_doubles(n * n), new_doubles(n * n), new_doubles(n * n));
  show_arrays();
}

int main(void) {
  // CHECK: call: large
  // CHECK-NEXT: fast arm
  run("large", 131);
  // CHECK-NEXT: call: tiny
  // CHECK-NEXT: original loop
  run("tiny", 2);
}
