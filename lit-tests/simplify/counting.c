// A loop of equal terms becomes a product, but only where its count is known exactly.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void repeated(int n, int m, unsigned *y, const unsigned *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} from O(n²) to O(n)
  for (int i = 0; i < n; i++)
    for (int k = i; k < m; k++) y[i] += x[i];
}

KERNEL void halved_twice(int n, int m, unsigned *y, const unsigned *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int k = i / 2; k < m; k += 2) y[i] += x[i];
}

DRIVER void run(int n, int m, int p) {
  repeated(n, m, new_unsigneds(n), new_unsigneds(n));
  halved_twice(n, m, new_unsigneds(n), new_unsigneds(n));
}

int main(void) { each_shape(run); }
