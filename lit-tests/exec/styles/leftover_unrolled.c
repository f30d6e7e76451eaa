// LLVM unrolls short inner loops completely, into many updates of one cell or of several.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void column_sums_of_channels(int n, int m, float *sums, const float *pixels) {
  // CHECK: :[[@LINE+1]]:{{.*}} interchanged loops
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      for (int channel = 0; channel < 3; channel++) sums[j * 3 + channel] += pixels[(i * m + j) * 3 + channel];
}

KERNEL void filtered_column_sums(int n, int m, float *sums, const float *a, const float *taps) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m - 3; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 4; k++) sums[j] += a[i * m + j + k] * taps[k];
}

DRIVER void run(int n, int m, int p) {
  column_sums_of_channels(n, m, new_floats(m * 3), new_floats(n * m * 3));
  filtered_column_sums(n, m, new_floats(m), new_floats(n * m), new_floats(4));
}

int main(void) { each_shape(run); }
