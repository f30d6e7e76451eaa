// The cost model takes a trip count from a constant or from profile data before it assumes one.
// DEFINE: %{build} = env POLYFOLD_LOG=debug %clang -O2 -I%S/../support %s -o %t
// RUN: %{build} 2>&1 | FileCheck %s --check-prefixes=CHECK,ASSUMED
// RUN: clang -O2 -I%S/../support -fprofile-generate %s -o %t.training
// RUN: env LLVM_PROFILE_FILE=%t.raw %t.training > %t.expected && llvm-profdata merge %t.raw -o %t.profile
// RUN: %{build} -fprofile-use=%t.profile 2>&1 | FileCheck %s --check-prefixes=CHECK,PROFILED
// RUN: %t | diff - %t.expected
#include "test.h"

// ASSUMED: cost ratio {{.*}} at [1000, 12]
// PROFILED: cost ratio {{.*}} at [30{{[01]}}, 70]
// CHECK: filter: optimized this loop nest
KERNEL void filter(int n, int tap_count, float *y, const float *x, const float *taps) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < tap_count; k++) y[i] += taps[k] * x[i + k];
}

DRIVER void run(int n, int tap_count) {
  float *y = new_floats(n), *x = new_floats(n + tap_count), *taps = new_floats(tap_count);
  for (int round = 0; round < 100; round++) filter(n, tap_count, y, x, taps);
  show_integer(y[n / 2]);
}

int main(void) { run(300, 70); }
