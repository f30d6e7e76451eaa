// No report, since the result computed from the uninitialized elements is unused.
// RUN: clang -O2 -fsanitize=memory %s -o %t.plain
// RUN: clang -O2 -fsanitize=memory -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };

__attribute__((noinline)) void hash_rows(int n, unsigned long *restrict y, const unsigned long *restrict a,
                                         const unsigned long *restrict x) {
  for (int i = 0; i < n; i++) {
    unsigned long sum = 0;
    for (int k = 0; k < n; k++) sum = (sum ^ a[i * n + k]) * 0x100000001b3 + x[k];
    y[i] = sum;
  }
}

__attribute__((optnone)) int main(void) {
  unsigned long *a = malloc(N * N * sizeof *a), x[N], y[N];
  // Row 0 stays uninitialized, and y[0] is never read.
  for (int i = N; i < N * N; i++) a[i] = i % 7;
  for (int k = 0; k < N; k++) x[k] = k % 5;
  hash_rows(N, y, a, x);
  printf("%lu\n", y[1]);
  free(a);
}
