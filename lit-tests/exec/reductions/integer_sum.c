// The plainest reduction, over a multiple of four elements and over any number.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL int sum_of_quads(int quads, const int *a) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < 4 * quads; i++) sum += a[i];
  return sum;
}

KERNEL void sum_in_memory(int n, int *sum, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) *sum += a[i];
}

DRIVER void run(int n) {
  show_integer(sum_of_quads(n, new_ints(4 * n)));
  sum_in_memory(n, new_ints(1), new_ints(n));
}

int main(void) { each_length(run); }
