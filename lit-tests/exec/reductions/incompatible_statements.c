// A product and a sum on one cell each look like a reduction, but do not commute.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void scale_then_add(int n, int m, unsigned *totals, const unsigned *a, unsigned *copy) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      totals[j] *= 3;
      copy[i * m + j] = a[i * m + j] + 1;
      totals[j] += a[i * m + j];
    }
}

DRIVER void run(int n, int m, int p) {
  scale_then_add(p, m, new_unsigneds(m), new_unsigneds(p * m), new_unsigneds(p * m));
}

int main(void) { each_shape(run); }
