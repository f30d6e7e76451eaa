// A recursive filter runs down many lines at once, and keeps its last value in a register.
// RUN: %same %s | FileCheck %s
// RUN: clang -O1 -march=x86-64-v3 -I%S/../support -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='print<polyfold-ast>' -disable-output 2>&1 | FileCheck %s --check-prefix=AST
// AST: #pragma parallel {{jam|vector}}
#include "test.h"

KERNEL void filter(int n, int m, double *y, double *z, const double *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 2; j < m; j++) {
      y[i * m + j] = x[i * m + j] / (y[i * m + j - 1] + 3) - 0.25 * y[i * m + j - 2];
      z[i * m + j] = z[i * m + j - 1] * 0.5 + y[i * m + j];
    }
}

DRIVER void run(int n, int m, int p) { filter(n, m, new_doubles(n * m), new_doubles(n * m), new_doubles(n * m)); }

int main(void) { each_shape(run); }
