// Without permission, each sum keeps its order: a lone one cannot use lanes, but separate ones can share them.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL float sum(int n, const float *a) {
  float total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

KERNEL void row_sums(int n, int m, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sums[i] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  show_real(sum(n * p, new_floats(n * p)));
  row_sums(n, p, new_floats(n), new_floats(n * p));
}

int main(void) { each_shape(run); }
