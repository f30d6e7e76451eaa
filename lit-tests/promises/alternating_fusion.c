// The SLP vectorizer packs the two parts of a complex product, and the back end then fuses other products.
// RUN: clang -O3 -march=x86-64-v3 -ffp-contract=fast -I%S/../support %s -o %t.plain
// RUN: %clang -O3 -march=x86-64-v3 -ffp-contract=fast -I%S/../support -mllvm -polyfold-force -Rpass-missed=polyfold \
// RUN:   %s -o %t.polyfold 2>&1 | FileCheck %s
// RUN: %t.plain > %t.expected && %t.polyfold | diff - %t.expected
#include "test.h"

KERNEL void multiply(long n, long m, double *restrict y, const double *restrict a, const double *restrict x) {
  // CHECK: :[[@LINE+1]]:{{.*}} its rounding depends on
  for (long i = 0; i < m; i++)
    for (long j = 0; j < n; j++) {
      const double *element = &a[2 * (j * m + i)];
      y[2 * j] += element[0] * x[2 * i] - element[1] * x[2 * i + 1];
      y[2 * j + 1] += element[0] * x[2 * i + 1] + element[1] * x[2 * i];
    }
}

DRIVER void run(int n, int m, int p) { multiply(n, m, new_doubles(2 * n), new_doubles(2 * n * m), new_doubles(2 * m)); }

int main(void) { each_shape(run); }
