// Seven 1.28 MB local arrays of different scopes still share one stack slot.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>
enum { SIZE = 400 };
static double a[SIZE][SIZE], c[SIZE][SIZE];
#define STAGE(scale) for (int t = 0; t < steps; t++) { double temporary[SIZE][SIZE]; \
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { double sum = 0; for (int k = 0; k < n; k++) sum += a[i][k] * c[k][j]; temporary[i][j] = sum * scale; } \
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) c[i][j] = temporary[j][i]; }
__attribute__((noinline)) void run_stages(int n, int steps) {
  STAGE(0.001) STAGE(0.002) STAGE(0.003) STAGE(0.004) STAGE(0.005) STAGE(0.006) STAGE(0.007)
}
int main(void) {
  for (int i = 0; i < SIZE; i++) for (int j = 0; j < SIZE; j++) a[i][j] = (i + j) % 3, c[i][j] = (i * j) % 5;
  volatile int n = 100, steps = 2;
  run_stages(n, steps);
  printf("%a\n", c[17][23]);
}
