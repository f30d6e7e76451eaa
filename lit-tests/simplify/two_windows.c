// Two reductions over one window are cut into the same blocks.
// RUN: %same --default %s | FileCheck %s
// CHECK: simplified a reduction from O(n²) to O(n)
#include "test.h"

KERNEL void ranges(int n, int width, const int *high, const int *low, int *out) {
  for (int i = 0; i < n; i++) {
    int most = -1000, least = 1000;
    for (int k = 0; k < width; k++) most = MAX(most, high[i + k]), least = MIN(least, low[i + k]);
    out[i] = most - least;
  }
}

DRIVER void run(int n, int m, int p) {
  int *high = new_ints(9 * n + p), *low = new_ints(9 * n + p);
  for (int i = 0; i < 9 * n + p; i++) high[i] += i % 400, low[i] -= i % 300;
  ranges(9 * n, p, high, low, new_ints(9 * n));
}

int main(void) { each_shape(run); }
