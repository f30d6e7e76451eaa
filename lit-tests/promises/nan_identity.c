// The identity of `fmin` is a NaN, which must not raise the invalid exception where the data has none.
// RUN: %same %s | FileCheck %s
#include <fenv.h>
#include <math.h>

#include "test.h"

KERNEL void find_window_minima(int n, int width, double *out, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} simplified a reduction
  for (int i = 0; i < n; i++) {
    double minimum = out[i];
    for (int k = 0; k < width; k++) minimum = fmin(minimum, fabs(a[i + k]));
    out[i] = minimum;
  }
}

DRIVER void run(int n) {
  double *out = new_doubles(n), *a = new_doubles(n + 50);
  feclearexcept(FE_ALL_EXCEPT);
  find_window_minima(n, 50, out, a);
  show_integer(fetestexcept(FE_INVALID));
}

int main(void) { each_length(run); }
