// The same bits as the plain build under -ffp-contract=fast.
// RUN: clang -O2 -march=x86-64-v3 -ffp-contract=fast %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -ffp-contract=fast -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { N = 100 };

__attribute__((noinline)) void multiply_matrices(int n, double alpha, double beta, double *c, const double *a,
                                                 const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double total = 0;
      for (int k = 0; k < n; k++) total += a[i * n + k] * b[j * n + k];
      c[i * n + j] = alpha * total + beta * c[i * n + j];
    }
}

double a[N * N], b[N * N], c[N * N];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = 1.0 / (i % 17 + 1), b[i] = 1.0 / (i % 23 + 3), c[i] = 1.0 / (i % 29 + 1);
  multiply_matrices(N, 1.3, 0.7, c, a, b);
  for (int i = 0; i < N * N; i++) printf("%a\n", c[i]);
}
