// Sums that are wider than their terms, and would overflow in the terms' type.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL unsigned sum_of_bytes(int n, const unsigned char *a) {
  unsigned sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} summed several narrow terms
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

KERNEL long long dot_of_shorts(int n, const short *a, const short *b) {
  long long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

KERNEL double sum_of_floats(int n, const float *a) {
#pragma clang fp reassociate(on)
  double sum = 0x1p30;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

DRIVER void run(int n) {
  show_integer(sum_of_bytes(n, new_bytes(n)));
  short *a = (short *)new_bytes(2 * n), *b = (short *)new_bytes(2 * n);
  // Two neighboring products of the lowest value overflow a pairwise 32-bit sum.
  for (int i = 0; i < MIN(n, 2); i++) a[i] = b[i] = -32768;
  show_integer(dot_of_shorts(n, a, b));
  show_real(sum_of_floats(n, new_whole_floats(n)));
}

int main(void) { each_length(run); }
