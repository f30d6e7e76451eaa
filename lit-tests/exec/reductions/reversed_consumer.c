// One loop fills an array upwards and the next sums it downwards.
// RUN: %same %s | FileCheck %s
#include "test.h"

// Reordering the sum would let the two loops fuse.
KERNEL int total(int n, int sum, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i <= n; i++) a[i] = i;
  for (int i = n; i >= 0; i--) sum += a[i];
  return sum;
}

// With every partial sum stored, they must stay apart.
KERNEL int total_with_partial_sums(int n, int sum, int *a, int *sums) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i <= n; i++) a[i] = i;
  sums[n + 1] = sum;
  for (int i = n; i >= 0; i--) sums[i] = sums[i + 1] + a[i];
  return sums[0];
}

// Fused regardless, each iteration reads a cell that the next one overwrites: this is no scan.
KERNEL int fused(int n, int sum, int *a, int *sums) {
  sums[n + 1] = sum;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i <= n; i++) {
    a[i] = i;
    sums[i] = sums[i + 1] + a[i];
  }
  return sums[0];
}

DRIVER void run(int n) {
  show_integer(total(n - 1, 7, new_ints(n)));
  show_integer(total_with_partial_sums(n - 1, 7, new_ints(n), new_ints(n + 1)));
  show_integer(fused(n - 1, 7, new_ints(n), new_ints(n + 1)));
}

int main(void) { each_length(run); }
