// The guard does not load *depth, which is NULL, before it rules out the exit that ends iteration 0.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
#include <stdio.h>
enum { SIZE = 200 };
static double a[SIZE * SIZE], b[SIZE * SIZE], c[SIZE * SIZE];
/* Reads *depth only from row 1 on, and stops after row `last_row`. */
__attribute__((noinline)) int multiply_rows(int n, int last_row, const int *depth, double *a, double *b, double *c) {
  for (int i = 0; i < n; i++) {
    if (i > 0)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < *depth; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    if (i == last_row) return 1;
  }
  return 0;
}
int main(void) {
  const int *volatile depth = NULL;
  volatile int last_row = 0;
  printf("%d\n", multiply_rows(SIZE, last_row, depth, a, b, c));
}
