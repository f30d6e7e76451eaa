// A sum into the first cell of an array commutes with a loop that fills the other cells.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sum_then_fill(long n, unsigned *a) {
  // LLVM would replace a plain sum of the counter by its closed form.
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (long i = 0; i < 2 * n; i++) a[0] += i ^ 5;
  for (long i = 0; i < 2 * n; i++) a[i + 1] = 1;
}

DRIVER void run(int n) { sum_then_fill(n, new_unsigneds(2 * n + 1)); }

int main(void) { each_length(run); }
