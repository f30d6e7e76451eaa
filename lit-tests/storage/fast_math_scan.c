// The identity of a maximum is infinite even where the source promises finite values.
// RUN: %same %s -ffast-math | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL void running_maximum(int n, double *y, const float *x) {
  double most = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = 0; i < n; i++) {
    y[i] = most;
    most = fmax(most, x[i]);
  }
}

DRIVER void run(int n) { running_maximum(n, new_doubles(n), new_whole_floats(n)); }

int main(void) { each_length(run); }
