// A static variable named free does not disturb the release of scratch space.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { N = 300 };

static int free;

int count_free_slot(void) { return ++free; }

// The plugin packs b into scratch space.
__attribute__((noinline)) void multiply_matrices(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

double a[N * N], b[N * N], c[N * N];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 5;
  multiply_matrices(N, c, a, b);
  printf("%a %d\n", c[N + 1], count_free_slot());
}
