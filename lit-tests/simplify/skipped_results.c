// A window cannot slide over results that are skipped.
// flags: -ffast-math
// RUN: %same %s | FileCheck %s
// CHECK: optimized this loop nest
#include "test.h"

KERNEL void count_even(int n, float *out) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (k % 2 == 0) out[k] += 1;
}

DRIVER void run(int n, int m, int p) { count_even(p, new_whole_floats(p)); }

int main(void) { each_shape(run); }
