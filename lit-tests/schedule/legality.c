// RUN: echo '[p0] -> { S0[i, j] -> [0, i, j]; S1[i, j, k] -> [k + p0, j, i]; S2[i, j] -> [2 * p0, i, j] }' > %t.legal
// RUN: %same %s -polyfold-schedule=%t.legal | FileCheck %s --check-prefix=LEGAL
// RUN: echo '[p0] -> { S0[i, j] -> [p0, i, j]; S1[i, j, k] -> [k, j, i]; S2[i, j] -> [2 * p0, i, j] }' > %t.illegal
// RUN: %same %s -polyfold-schedule=%t.illegal | FileCheck %s --check-prefix=ILLEGAL
// LEGAL: followed the given schedule
// ILLEGAL: the given schedule is illegal: S0{{\[}}[[CELL:[0-9]+, [0-9]+]]] must run before S1{{\[}}[[CELL]], {{[0-9]+}}]
#include "test.h"

KERNEL void product(long n, double *c, const double *a, const double *b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double sum = 0;
      for (long k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

DRIVER void run(int n, int m, int p) { product(n, new_doubles(n * n), new_doubles(n * n), new_doubles(n * n)); }

int main(void) { each_shape(run); }
