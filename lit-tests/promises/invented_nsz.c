// 0.0 plus terms of -0.0 is +0.0 in any order.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { N = 1000 };

__attribute__((noinline)) void sum_prefixes(int n, double *restrict sums, const double *restrict x) {
#pragma clang fp reassociate(on)
  for (int i = 0; i < n; i++) {
    double sum = 0.0;
    for (int j = 0; j <= i; j++) sum += x[j];
    sums[i] = sum;
  }
}

double x[N], sums[N];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N; i++) x[i] = -0.0;
  sum_prefixes(N, sums, x);
  for (int i = 0; i < N; i++) printf("%a\n", sums[i]);
}
