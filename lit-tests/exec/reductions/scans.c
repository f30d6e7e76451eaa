// Inclusive and exclusive scans, in both directions and with several operators.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sum_in_place(int n, unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 1; i < n; i++) a[i] = a[i] + a[i - 1];
}

KERNEL int exclusive_sum(int n, int *out, const int *a) {
  int total = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = 0; i < n; i++) {
    out[i] = total;
    total += a[i];
  }
  return total;
}

KERNEL void inclusive_max_downwards(int n, int *out, const int *a) {
  int best = -90;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = n - 1; i >= 0; i--) out[i] = best = MAX(best, a[i]);
}

KERNEL void exclusive_xor_downwards(int n, unsigned *out, const unsigned *a) {
  unsigned total = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = n - 1; i >= 0; i--) {
    out[i] = total;
    total ^= a[i];
  }
}

KERNEL void inclusive_product(int n, unsigned *out, const unsigned *a) {
  unsigned total = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = 0; i < n; i++) out[i] = total *= a[i] | 1;
}

KERNEL void reassociated_sum(int n, float *out, const float *a) {
#pragma clang fp reassociate(on)
  float total = 0.5f;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = 0; i < n; i++) out[i] = total += a[i];
}

// Without permission, every partial sum rounds as in the source.
KERNEL void strict_sum(int n, float *a) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

DRIVER void run(int n) {
  sum_in_place(n, new_unsigneds(n));
  show_integer(exclusive_sum(n, new_ints(n), new_ints(n)));
  inclusive_max_downwards(n, new_ints(n), new_ints(n));
  exclusive_xor_downwards(n, new_unsigneds(n), new_unsigneds(n));
  inclusive_product(n, new_unsigneds(n), new_unsigneds(n));
  reassociated_sum(n, new_floats(n), new_whole_floats(n));
  strict_sum(n, new_floats(n));
}

int main(void) { each_length(run); }
