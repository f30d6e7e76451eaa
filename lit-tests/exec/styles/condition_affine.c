// Conditions on the counters. In the filter they keep the loads inside the array.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void upper_product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        if (j >= i && k != i) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void zero_padded_filter(int n, int width, float *out, const float *in, const float *taps) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < width; k++) {
      int at = i + k - width / 2;
      if (at >= 0 && at < n) sum += in[at] * taps[k];
    }
    out[i] = sum;
  }
}

DRIVER void run(int n, int m, int p) {
  upper_product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  zero_padded_filter(p, m, new_floats(p), new_floats(p), new_floats(m));
}

int main(void) { each_shape(run); }
