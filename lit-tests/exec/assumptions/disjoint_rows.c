// The fast arm needs each written row to overlap no other row. Rows that are only read may repeat.
// RUN: %same %s --arms | FileCheck %s
#include "test.h"

KERNEL void product(int n, double **c, double **a, double **b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

enum { N = 21 };
static double **c, **a, **b;

DRIVER void fresh(void) { c = new_rows(N, N), a = new_rows(N, N), b = new_rows(N, N); }

DRIVER void run(const char *call) {
  announce(call);
  product(N, c, a, b);
  show_arrays();
}

int main(void) {
  // CHECK: call: distinct rows
  // CHECK-NEXT: fast arm
  fresh();
  run("distinct rows");
  // CHECK-NEXT: call: a read row repeats
  // CHECK-NEXT: fast arm
  fresh();
  b[3] = b[17];
  run("a read row repeats");
  // CHECK-NEXT: call: a written row repeats
  // CHECK-NEXT: original loop
  fresh();
  c[3] = c[17];
  run("a written row repeats");
  // CHECK: call: written rows share a cell
  // CHECK-NEXT: original loop
  fresh();
  c[5]++;
  run("written rows share a cell");
  // CHECK: call: a written row is read
  // CHECK-NEXT: original loop
  fresh();
  b[N - 1] = c[9];
  run("a written row is read");
}
