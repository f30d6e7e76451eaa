// A sum gets private accumulators exactly where its terms may be reordered.
// RUN: %same %s | FileCheck %s
// RUN: %clang -O2 -march=x86-64-v3 -mllvm -polyfold-force -I%S/../support -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
#include "test.h"

// IR-LABEL: @integers
// IR: phi <8 x i32>
KERNEL int integers(int n, const int *a) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < 4 * n; i++) sum += a[i];
  return sum;
}

KERNEL float relaxed(int n, const float *a) {
#pragma clang fp reassociate(on)
  float sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// IR-LABEL: @strict
// IR-NOT: fadd <
// IR: ret float
KERNEL float strict(int n, const float *a) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

KERNEL int among_other_statements(int n, const int *a, int *before, int *after) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) {
    before[i] = i;
    sum += a[i];
    after[i] = before[i] * 3;
  }
  return sum;
}

KERNEL int beside_a_recurrence(int n, unsigned *a, const int *b) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest
  for (int i = 2; i < n; i++) {
    a[i] = a[i] + a[i - 1];
    sum += b[i];
    a[i - 1] = a[i] + a[i - 2];
  }
  return sum;
}

KERNEL void backward_partial_sums(int n, int *sums, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized a scan
  for (int i = n - 1; i >= 0; i--) sums[i] = sums[i + 1] + a[i];
}

DRIVER void run(int n) {
  show_integer(integers(n, new_ints(4 * n)));
  show_real(relaxed(n, new_whole_floats(n)));
  show_real(strict(n, new_floats(n)));
  show_integer(among_other_statements(n, new_ints(n), new_ints(n), new_ints(n)));
  show_integer(beside_a_recurrence(n, new_unsigneds(n), new_ints(n)));
  backward_partial_sums(n, new_ints(n + 1), new_ints(n));
}

int main(void) { each_length(run); }
