// A flag for each column takes a byte of scratch space, whether vectors or scalars touch it.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void first_above(size_t n, double *found, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized
  for (size_t i = 0; i < n; i++) {
    found[i] = 0;
    for (size_t j = 0; j < n; j++)
      if (found[i] < 0.5) found[i] = a[j * (n + 2) + i];
  }
}

KERNEL void any_above(size_t n, int *found, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized
  for (size_t i = 0; i < n; i++) {
    _Bool any = 0;
    for (size_t j = 0; j < n; j++) any |= a[j * (n + 2) + i] > 0.7;
    found[i] = any;
  }
}

DRIVER void run(int n, int m, int p) {
  first_above(p, new_doubles(p), new_doubles(p * (p + 2)));
  any_above(p, new_ints(p), new_doubles(p * (p + 2)));
}

int main(void) { each_shape(run); }
