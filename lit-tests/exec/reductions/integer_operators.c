// Each operator needs its own identity in the private copies, and the start value must count once.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL unsigned difference(int n, unsigned total, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total -= a[i];
  return total;
}

KERNEL unsigned odd_product(int n, unsigned total, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a * reduction
  for (int i = 0; i < n; i++) total *= a[i] | 1;
  return total;
}

KERNEL unsigned parity(int n, unsigned total, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a ^ reduction
  for (int i = 0; i < n; i++) total ^= a[i];
  return total;
}

KERNEL unsigned common_bits(int n, unsigned total, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a & reduction
  for (int i = 0; i < n; i++) total &= ~a[i];
  return total;
}

KERNEL unsigned all_bits(int n, unsigned total, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a | reduction
  for (int i = 0; i < n; i++) total |= a[i];
  return total;
}

DRIVER void run(int n) {
  show_integer(difference(n, 7, new_unsigneds(n)));
  show_integer(odd_product(n, 7, new_unsigneds(n)));
  show_integer(parity(n, 7, new_unsigneds(n)));
  // Few set bits, the last element's among them, or the results would soon stop changing.
  unsigned *sparse = new_zeros(n * sizeof *sparse);
  for (int bit = 0; bit < 24 && n; bit++) sparse[bit ? next_random() % n : n - 1] |= 1u << bit;
  show_integer(common_bits(n, ~0u >> 1, sparse));
  show_integer(all_bits(n, 1u << 31, sparse));
}

int main(void) { each_length(run); }
