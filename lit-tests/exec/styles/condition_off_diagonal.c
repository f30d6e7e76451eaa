// Each side of the diagonal gets a loop without masks.
// RUN: %same --default %s | FileCheck %s
// RUN: clang -O2 -march=x86-64-v3 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize \
// RUN:   -I%S/../../support -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='print<polyfold-ast>' -disable-output %t.bc 2>&1 | FileCheck %s --check-prefix=AST
// AST: also runs while i1 < i0 +
// AST-NOT: where
// AST: for (; i1 <= {{.*}}i0 - 1
// AST-NOT: where
// AST: }
#include "test.h"

KERNEL void pull(int n, const double *x, double *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}vectorized
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      if (j != i) sum += x[j] - x[i];
    out[i] = sum;
  }
}

DRIVER void run(int n, int m, int p) { pull(p, new_doubles(p), new_doubles(p)); }

int main(void) { each_shape(run); }
