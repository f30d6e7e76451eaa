// Several statements update one cell with compatible operators.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void two_sums(int n, int *sum, const int *a, const int *b, int *between) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++) {
    *sum += a[i];
    between[i] = a[i] * b[i];
    *sum += b[i];
  }
}

KERNEL int at_two_depths(int n, int m, const int *a, const int *b) {
  int sum = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) {
    sum -= b[i];
    for (int j = 0; j < m; j++) sum += a[i * m + j];
  }
  return sum;
}

DRIVER void run(int n, int m, int p) {
  two_sums(n * p, new_ints(1), new_ints(n * p), new_ints(n * p), new_ints(n * p));
  show_integer(at_two_depths(n, m, new_ints(n * m), new_ints(n)));
}

int main(void) { each_shape(run); }
