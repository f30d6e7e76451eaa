// FE_INVALID stays clear, since no divisor is 0.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold -lm
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <fenv.h>
#include <stdio.h>

enum { N = 203 };

__attribute__((noinline)) void sum_quotients(int n, double *sums, const double *a, const double *b) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i * n + j] / b[i * n + j];
    sums[j] = sum;
  }
}

double a[N * N], b[N * N], sums[N];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 5 + 1;
  feclearexcept(FE_ALL_EXCEPT);
  sum_quotients(N, sums, a, b);
  int raised = fetestexcept(FE_INVALID | FE_DIVBYZERO);
  printf("exceptions %d, sum %a\n", raised, sums[N - 1]);
}
