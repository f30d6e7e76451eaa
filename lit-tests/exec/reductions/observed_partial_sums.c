// A sum whose partial values are seen keeps its order. Its columns are independent, so each nest can still change.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void stores_new_value(int n, int m, int *sums, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      int next = sums[j] + a[i * m + j];
      sums[j] = next;
      a[i * m + j] = next;
    }
}

KERNEL void stores_old_value(int n, int m, int *sums, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      int previous = sums[j];
      sums[j] = previous + a[i * m + j];
      a[i * m + j] = previous;
    }
}

// The store to `before` may alias the sum, which keeps LLVM from removing the second load.
KERNEL void loads_it_again(int n, int m, int *sums, int *a, int *before) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      sums[j] += a[i * m + j];
      before[i * m + j] = i;
      a[i * m + j] = sums[j];
    }
}

DRIVER void run(int n, int m, int p) {
  stores_new_value(p, m, new_ints(m), new_ints(p * m));
  stores_old_value(p, m, new_ints(m), new_ints(p * m));
  loads_it_again(p, m, new_ints(m), new_ints(p * m), new_ints(p * m));
}

int main(void) { each_shape(run); }
