// The counters, the last sum and the last term are all read after the nest.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void column_sums(int n, int m, float *sums, const float *a) {
  int i = -1, j;
  float sum = -1, term = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (j = 0; j < m; j++) {
    sum = 0;
    for (i = 0; i < n; i++) {
      term = a[i * m + j] * 3;
      sum += term;
    }
    sums[j] = sum;
  }
  show_integer(i);
  show_integer(j);
  show_real(sum);
  show_real(term);
}

DRIVER void run(int n, int m, int p) { column_sums(n, m, new_floats(m), new_floats(n * m)); }

int main(void) { each_shape(run); }
