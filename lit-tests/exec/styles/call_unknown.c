// An unknown call ends a region, but the nests on both sides of it are still optimized.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void two_passes(int n, int m, float *sums, const float *a, void (*observe)(int, float *), int rounds) {
  for (int round = 0; round < rounds; round++) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++) sums[j] += a[i * m + j];
    observe(m, sums);
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++) sums[j] -= a[i * m + j] * a[i * m + j];
  }
}

DRIVER void show_and_change(int m, float *sums) {
  show_integer(hash(sums, m * sizeof *sums));
  if (m) sums[m / 2] = 1;
}

DRIVER void run(int n, int m, int p) { two_passes(n, m, new_floats(m), new_floats(n * m), show_and_change, 3); }

int main(void) { each_shape(run); }
