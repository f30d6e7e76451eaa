// LLVM reverses the vector of products before it adds them, so only the scalar remainder of the plain loop is fused.
// RUN: clang -O2 -march=x86-64-v3 -ffp-contract=fast -I%S/../support %s -o %t.plain
// RUN: %clang -O2 -march=x86-64-v3 -ffp-contract=fast -I%S/../support -mllvm -polyfold-force -Rpass-missed=polyfold \
// RUN:   %s -o %t.polyfold 2>&1 | FileCheck %s
// RUN: %t.plain > %t.expected && %t.polyfold | diff - %t.expected
#include "test.h"

KERNEL void add_scaled(long n, double scale, double *restrict sums, const float *restrict a) {
  // CHECK: :[[@LINE+1]]:{{.*}} its rounding depends on
  for (long i = n; i-- > 0;) sums[i] += scale * a[i];
}

DRIVER void run(int n) { add_scaled(n, 0.3, new_doubles(n), new_floats(n)); }

int main(void) { each_length(run); }
