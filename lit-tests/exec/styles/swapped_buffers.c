// A time loop that swaps its two buffers by pointer, an odd or an even number of times.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL float *relax(int steps, int n, int m, float *now, float *next) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        next[i * m + j] = (now[(i - 1) * m + j] + now[i * m + j - 1] + now[i * m + j + 1] + now[(i + 1) * m + j]) / 4;
    float *spare = now;
    now = next;
    next = spare;
  }
  return now;
}

DRIVER void run(int n, int m, int p) {
  float *first = new_floats(n * m);
  show_integer(relax(p, n, m, first, new_floats(n * m)) == first);
}

int main(void) { each_shape(run); }
