// A condition on data guards a load, a division and a store.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void column_quotients(int n, int m, int *sums, const int *a, const int *divisors) {
  // CHECK: :[[@LINE+1]]:{{.*}} deferred a conditional update
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (divisors[i * m + j] != 0) sums[j] += a[i * m + j] / divisors[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  column_quotients(n, m, new_ints(m), new_ints(n * m), new_indices(n * m, 3));
  // With no divisor at all, the source touches neither of the other arrays.
  column_quotients(n, m, NULL, NULL, new_zeros(n * m * sizeof(int)));
}

int main(void) { each_shape(run); }
