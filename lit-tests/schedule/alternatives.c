// Forms that the cost model prefers to the source's.
// RUN: %same %s --default | FileCheck %s
#include "test.h"

KERNEL void multiply_scaled(int n, int m, int p, float alpha, float *c, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} precomputed an invariant factor
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++) {
      float scaled = alpha * a[i * p + k];
      for (int j = 0; j < m; j++) c[i * m + j] += scaled * b[k * m + j];
    }
}

// Canonicalization makes the inner loop count the input, which gives each lane other bounds.
KERNEL void filter_powers(long n, long tap_count, float *y, const float *x, const float *taps) {
  // CHECK: :[[@LINE+1]]:{{.*}} unskewed a window
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < MIN(tap_count, i + 1); k++)
      sum += taps[16 * k] * x[i - k] * x[i - k + n];
    y[i] = sum;
  }
}

DRIVER void run(int n, int m, int p) {
  multiply_scaled(n, m, p, 0.3f, new_floats(n * m), new_floats(n * p), new_floats(p * m));
  filter_powers(n * m, p, new_floats(n * m), new_floats(2 * n * m), new_floats(16 * p));
}

int main(void) { each_shape(run); }
