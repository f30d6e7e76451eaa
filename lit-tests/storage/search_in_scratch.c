// The test that skips a block reads the values where they end up, here in scratch space.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL float least_total(int n, int m, const float *a) {
  float least = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int j = 0; j < m; j++) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i * m + j];
    if (sum < least) least = sum;
  }
  return least;
}

DRIVER void run(int n, int m, int p) { show_real(least_total(n, p, new_floats(n * p))); }

int main(void) { each_shape(run); }
