// tanhf is evaluated by libm at run time, as in the plain build.
// RUN: clang -O2 %s -o %t.plain -lm
// RUN: clang -O2 -fpass-plugin=%plugin %s -o %t.polyfold -lm
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <math.h>
#include <stdio.h>

enum { ROW_COUNT = 1024, COLUMN_COUNT = 16 };

__attribute__((noinline)) void scale_column_sums(int n, float *restrict sums, const float (*restrict x)[COLUMN_COUNT]) {
  for (int j = 0; j < COLUMN_COUNT; j++) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += x[i][j];
    sums[j] = sum * tanhf(j * 0.1f);
  }
}

float x[ROW_COUNT][COLUMN_COUNT], sums[COLUMN_COUNT];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < ROW_COUNT; i++)
    for (int j = 0; j < COLUMN_COUNT; j++) x[i][j] = 1;
  scale_column_sums(ROW_COUNT, sums, x);
  for (int j = 0; j < COLUMN_COUNT; j++) printf("%a\n", sums[j]);
}
