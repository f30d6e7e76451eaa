// A cell that one loop reads is written in another, whose counter must not end up in the first loop's bounds.
// RUN: %same %s | FileCheck %s
// CHECK: optimized this loop nest
#include "test.h"

KERNEL unsigned update(int n, unsigned *a, const unsigned *b) {
  unsigned sum = 0;
  for (int i = 2; i <= n - 2; i++) {
    a[i] += (a[n - 1] ^ a[i]) + b[i];
    for (int j = MAX(i - 2, 0); j < MIN(i + 9, n); j += 2) {
      for (int k = 0; k < n; k++) sum += b[k] * (k + i + j);
      a[j] = b[j] * 3;
    }
  }
  return sum;
}

DRIVER void run(int n, int m, int p) { show_integer(update(n, new_unsigneds(n), new_unsigneds(n))); }

int main(void) { each_shape(run); }
