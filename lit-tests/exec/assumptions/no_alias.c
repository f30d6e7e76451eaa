// The fast arm needs the result to share no byte with an operand. Operands may overlap each other.
// RUN: %same %s --arms | FileCheck %s
#include "test.h"

KERNEL void product(int n, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

enum { N = 21, CELLS = N * N };

DRIVER void run(const char *call, int c, int a, int b) {
  double *cells = new_doubles(3 * CELLS);
  announce(call);
  product(N, cells + c, cells + a, cells + b);
  show_arrays();
}

int main(void) {
  // CHECK: call: adjacent
  // CHECK-NEXT: fast arm
  run("adjacent", CELLS, 0, 2 * CELLS);
  // CHECK-NEXT: call: one operand twice
  // CHECK-NEXT: fast arm
  run("one operand twice", 0, CELLS, CELLS);
  // CHECK-NEXT: call: in place
  // CHECK-NEXT: original loop
  run("in place", 0, 0, CELLS);
  // CHECK: call: first cell shared
  // CHECK-NEXT: original loop
  run("first cell shared", CELLS - 1, 2 * CELLS, 0);
  // CHECK: call: last cell shared
  // CHECK-NEXT: original loop
  run("last cell shared", 0, 2 * CELLS, CELLS - 1);
}
