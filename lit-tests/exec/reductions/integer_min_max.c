// The same bits have different extremes as signed and as unsigned numbers.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL int signed_min(int n, int best, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a smin reduction
  for (int i = 0; i < n; i++) best = MIN(best, a[i]);
  return best;
}

KERNEL int signed_max(int n, int best, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a smax reduction
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i];
  return best;
}

KERNEL unsigned unsigned_min(int n, unsigned best, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a umin reduction
  for (int i = 0; i < n; i++) best = MIN(a[i], best);
  return best;
}

KERNEL unsigned unsigned_max(int n, unsigned best, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a umax reduction
  for (int i = 0; i < n; i++) best = MAX(best, a[i]);
  return best;
}

DRIVER void show_extremes(int n, unsigned start, const unsigned *a) {
  show_integer(signed_min(n, start, (const int *)a));
  show_integer(signed_max(n, start, (const int *)a));
  show_integer(unsigned_min(n, start, a));
  show_integer(unsigned_max(n, start, a));
}

DRIVER void run(int n) {
  unsigned *a = new_unsigneds(n);
  show_extremes(n, 1u << 30, a);
  // With one sign throughout, an identity of the wrong signedness would win.
  for (int i = 0; i < n; i++) a[i] |= 1u << 31;
  show_extremes(n, 3u << 30, a);
  for (int i = 0; i < n; i++) a[i] ^= 1u << 31;
  show_extremes(n, 1u << 30, a);
}

int main(void) { each_length(run); }
