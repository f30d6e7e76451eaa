// Two offsets at their limits must not overflow the sixteen bits of a packed product.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void scaled(int n, const short *a, const int *offsets, int *sum) {
  // CHECK: :[[@LINE+1]]:{{.*}} narrow terms
  for (int j = 0; j < n; j++) *sum += (offsets[0] - offsets[1]) * a[j];
}

DRIVER void run(int n, int offset) {
  short *a = new_zeros(n * sizeof *a);
  for (int i = 0; i < n; i++) a[i] = i % 3;
  scaled(n, a, (int[]){offset, -offset}, new_ints(1));
  show_arrays();
}

int main(void) {
  for (int offset = 16382; offset < 16387; offset++) run(4096, offset), run(4096, -offset);
}
