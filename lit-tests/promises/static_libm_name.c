// The program's static erf is called as the source calls it.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { N = 200 };

__attribute__((noinline)) static double erf(double x) { return x / (1 + x * x); }

__attribute__((noinline)) void sum_columns(int n, double *restrict sums, const double *restrict x) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++) sum += x[i * n + k] * x[k * n + j];
    sums[j] = erf(sum);
  }
}

double x[N * N], sums[N];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N * N; i++) x[i] = i % 13 * 0.125;
  sum_columns(N, sums, x);
  for (int j = 0; j < N; j++) printf("%a\n", sums[j]);
}
