// Every iteration uses the calling thread's thread-local variables and rounding mode, including after they change
// between calls.
// RUN: %same %s
// flags: -frounding-math -lm
#include <fenv.h>
#include <stdio.h>

#include "test.h"

_Thread_local unsigned bias, column_sums[400];

__attribute__((noinline))
void add_bias(unsigned *restrict a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) column_sums[i] += a[i * n + j] += bias;
}
__attribute__((noinline))
void divide(float *restrict out, const float *restrict x, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i * n + j] = x[i] / x[j];
}

static unsigned a[400 * 400];
static float x[400], out[400 * 400];
int main(void) {
  int sizes[] = {0, 1, 11, 400}, modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  for (int i = 0; i < 400; i++) x[i] = 1 + mix(i) % 999;
  for (int s = 0; s < 12; s++) {
    bias = 100 + s;
    add_bias(a, sizes[s / 3]);
    fesetround(modes[s % 3]);
    divide(out, x, sizes[s / 3]);
    fesetround(FE_TONEAREST);
    printf("%d %llx %llx\n", s, hash(column_sums, sizeof column_sums), hash(out, sizeof out));
  }
}
