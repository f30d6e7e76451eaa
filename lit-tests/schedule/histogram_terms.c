// Vectors compute the costly keys of a histogram, and only the updates run lane by lane.
// flags: -fno-math-errno
// RUN: %same --default %s | FileCheck %s
// CHECK: optimized this loop nest: computed terms ahead of their ordered updates, vectorized
#include <math.h>

#include "test.h"

KERNEL void distances(int n, const double *x, const double *y, double step, int bins, long *pairs) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) {
      int bin = sqrt((x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j])) / step;
      if (bin < bins) pairs[bin]++;
    }
}

DRIVER void run(int n, int m, int p) {
  distances(p, new_doubles(p), new_doubles(p), 0.05, m, (long *)new_zeros(m * sizeof(long)));
}

int main(void) { each_shape(run); }
