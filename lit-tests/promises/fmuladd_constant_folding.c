// j * 0.1f + x is fused, as in the plain build.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { ROW_COUNT = 500, COLUMN_COUNT = 64 };

__attribute__((noinline)) void sum_columns(int n, float *restrict sums, const float (*restrict x)[COLUMN_COUNT]) {
  for (int j = 0; j < COLUMN_COUNT; j++) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += (float)j * 0.1f + x[i][j];
    sums[j] = sum;
  }
}

float x[ROW_COUNT][COLUMN_COUNT], sums[COLUMN_COUNT];

__attribute__((optnone)) int main(void) {
  // Each term is the rounding error of the product if the operation is fused, and 0 otherwise.
  for (int i = 0; i < ROW_COUNT; i++)
    for (int j = 0; j < COLUMN_COUNT; j++) x[i][j] = -((float)j * 0.1f);
  sum_columns(ROW_COUNT, sums, x);
  for (int j = 0; j < COLUMN_COUNT; j++) printf("%a\n", sums[j]);
}
