// Logical reductions, by branch and by operator.
// RUN: %same %s | FileCheck %s
#include <stdbool.h>

#include "test.h"

KERNEL bool any_above(int n, const float *a, float limit) {
  bool found = false;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++)
    if (a[i] > limit) found = true;
  return found;
}

KERNEL bool all_below(int n, const float *a, float limit) {
  bool holds = true;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++) holds = a[i] < limit && holds;
  return holds;
}

// This one stops loading at the first match.
KERNEL bool any_above_lazily(int n, const float *a, float limit) {
  bool found = false;
  for (int i = 0; i < n; i++) found = found || a[i] > limit;
  return found;
}

DRIVER void run(int n) {
  // The only match is the first element, the middle one, the last one, or missing.
  for (int way = 0; way < 4; way++) {
    float *a = new_floats(n);
    if (n && way < 3) a[(n - 1) * way / 2] = 2;
    show_integer(any_above(n, a, 1));
    show_integer(all_below(n, a, 1));
    show_integer(any_above_lazily(n && way < 3 ? n + 100 : n, a, 1));
  }
}

int main(void) { each_length(run); }
