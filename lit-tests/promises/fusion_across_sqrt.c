// The back end expands `sqrtf` into a branch, which keeps the product before it from being fused.
// RUN: clang -O2 -march=x86-64-v3 -ffp-contract=fast -I%S/../support %s -lm -o %t.plain
// RUN: %clang -O2 -march=x86-64-v3 -ffp-contract=fast -I%S/../support -mllvm -polyfold-force -Rpass-missed=polyfold \
// RUN:   %s -lm -o %t.polyfold 2>&1 | FileCheck %s
// RUN: %t.plain > %t.expected && %t.polyfold | diff - %t.expected
#include <math.h>

#include "test.h"

KERNEL void combine(int n, float scale, float *out, const float *a, const float *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} its rounding depends on
  for (int i = 0; i < n; i++) out[i] = a[i] * scale - b[i] * sqrtf(a[i] + 2);
}

DRIVER void run(int n) { combine(n, 0.3f, new_floats(n), new_floats(n), new_floats(n)); }

int main(void) { each_length(run); }
