// A filter that repeats the first and last samples, also when it is wider than the signal.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void filter(int n, int width, float *out, const float *in, const float *taps) {
  // CHECK: :[[@LINE+1]]:{{.*}} separated the borders
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < width; k++) sum += in[MIN(MAX(i + k - width / 2, 0), n - 1)] * taps[k];
    out[i] = sum;
  }
}

DRIVER void run(int n, int m, int p) { filter(p, m, new_floats(p), new_floats(p), new_floats(m)); }

int main(void) { each_shape(run); }
