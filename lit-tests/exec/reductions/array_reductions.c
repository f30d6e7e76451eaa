// Reductions into arrays, whose cells are named by the counters.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void margins(int n, int m, int *rows, int *columns, int *total, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      rows[i] += a[i * m + j];
      columns[j] += a[i * m + j];
      *total += a[i * m + j];
    }
}

KERNEL void polynomial_product(int n, int m, unsigned *c, const unsigned *a, const unsigned *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) c[i + j] += a[i] * b[j];
}

DRIVER void run(int n, int m, int p) {
  margins(n, m, new_ints(n), new_ints(m), new_ints(1), new_ints(n * m));
  polynomial_product(n, p, new_unsigneds(MAX(n + p - 1, 0)), new_unsigneds(n), new_unsigneds(p));
}

int main(void) { each_shape(run); }
