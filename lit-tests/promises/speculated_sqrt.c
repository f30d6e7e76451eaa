// A square root under a test raises no invalid exception in the scalar remainder, where LLVM would speculate it.
// RUN: %same %s | FileCheck %s
#include <fenv.h>
#include <math.h>

#include "test.h"

KERNEL void sum_roots(long n, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (long i = n - 1; i >= 0; i--) {
    float sum = sums[i];
    for (long j = 0; j < n; j++) sum += a[j * n + i] > 0 ? sqrtf(a[j * n + i]) : 1;
    sums[i] = sum;
  }
}

// Nor does the test for a negative operand raise it on a quiet NaN.
KERNEL void take_roots(long n, float *restrict roots, const float *restrict a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (long i = 0; i < n; i++) roots[i] = sqrtf(a[i]);
}

DRIVER void run(int n, int m, int p) {
  float *sums = new_floats(n), *a = new_floats(n * n);
  feclearexcept(FE_ALL_EXCEPT);
  sum_roots(n, sums, a);
  for (int i = 0; i < n; i++) a[i] = NAN;
  if (n > 1) take_roots(n, a + n, a);
  for (int i = 0; i < n * n; i++) a[i] = 0;
  show_integer(fetestexcept(FE_INVALID));
}

int main(void) { each_shape(run); }
