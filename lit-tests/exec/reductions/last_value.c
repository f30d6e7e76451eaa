// Only the last value survives, or the last that met a condition.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void last(int n, int *result, int *out, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    out[i] = a[i] + i;
    *result = a[i] * i;
  }
}

KERNEL int last_index_above(int n, const int *a, int limit) {
  int found = -1;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++)
    if (a[i] > limit) found = i;
  return found;
}

KERNEL float last_marked(int n, const float *values, const int *a, int limit) {
  float found = -1;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++)
    if (a[i] > limit) found = values[i];
  return found;
}

DRIVER void run(int n) {
  last(n, new_ints(1), new_ints(n), new_ints(n));
  // Half of the elements match, then a few, then none.
  for (int way = 0; way < 3; way++) {
    int limit = way ? 98 + way : 0;
    show_integer(last_index_above(n, new_ints(n), limit));
    show_real(last_marked(n, new_floats(n), new_ints(n), limit));
  }
}

int main(void) { each_length(run); }
