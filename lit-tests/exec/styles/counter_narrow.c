// Counters narrower than `int`, which are truncated at every step.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void narrow_bounds(unsigned char n, short m, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (short j = 0; j < m; j++)
    for (unsigned char i = 0; i < n; i++) sums[j] += a[i * m + j];
}

// Here nothing in the types says that a counter can reach its bound.
KERNEL void wide_bounds(int n, int m, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (short j = 0; j < m; j++)
    for (unsigned short i = 0; i < n; i++) sums[j] += a[i * m + j];
}

DRIVER void run(int n, int m, int p) {
  narrow_bounds(n, p, new_floats(p), new_floats(n * p));
  wide_bounds(p, m, new_floats(m), new_floats(p * m));
}

int main(void) { each_shape(run); }
