// LLVM carries the value of an earlier load or store through a phi instead of loading it again.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void row_variation(int n, int m, float *restrict sums, const float *restrict a) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (long i = 0; i < n; i++) {
    const float *row = a + i * m;
    for (long j = 1; j < m; j++) sums[i] += (row[j] - row[j - 1]) * (row[j] - row[j - 1]);
  }
}

KERNEL void smooth_rows(int n, int m, float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (long i = 0; i < n; i++) {
    float *row = a + i * m;
    for (long j = 1; j < m; j++) row[j] += row[j - 1] * 0.75f;
  }
}

DRIVER void run(int n, int m, int p) {
  row_variation(n, m, new_floats(n), new_floats(n * m));
  smooth_rows(n, m, new_floats(n * m));
}

int main(void) { each_shape(run); }
