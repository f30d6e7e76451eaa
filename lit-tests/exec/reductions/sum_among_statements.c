// A sum shares its loop with other statements.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL int between_parallel_statements(int n, int *before, const int *a, int *after) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) {
    before[i] = a[i] * 3;
    sum += a[i];
    after[i] = before[i] - i;
  }
  return sum;
}

// The other two statements depend on earlier iterations, so only the sum is free to move.
KERNEL unsigned between_recurrences(int n, unsigned *a, const unsigned *weights) {
  unsigned sum = 0;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 2; i < n; i++) {
    a[i] += a[i - 1];
    sum += i * weights[i];
    a[i - 1] = a[i] + a[i - 2];
  }
  return sum;
}

DRIVER void run(int n) {
  show_integer(between_parallel_statements(n, new_ints(n), new_ints(n), new_ints(n)));
  show_integer(between_recurrences(n, new_unsigneds(n), new_unsigneds(n)));
}

int main(void) { each_length(run); }
