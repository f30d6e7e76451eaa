// These window sums are the same in every summation order, so permission to reassociate must not let a departed outlier
// spoil later ones.
// RUN: %same %s
#include <math.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void windows(double *restrict out, const double *restrict a, int n, int w) {
#pragma clang fp reassociate(on)
  for (int i = 0; i + w <= n; i++) {
    double s = 0;
    for (int j = 0; j < w; j++) s += a[i + j];
    out[i] = s;
  }
}

enum { N = 3001 };
static double a[N], out[N + 1];
int main(void) {
  int widths[] = {0, 1, 3, 64, 301};
  double outliers[] = {5, 0x1p200, INFINITY, -INFINITY};
  for (int s = 0; s < 5; s++)
    for (int k = 0; k < 4; k++) {
      for (int i = 0; i < N; i++) a[i] = 1 + mix(i) % 1000;
      a[500] = outliers[k];
      windows(out, a, N, widths[s]);
      printf("%d %d %a %a %llx\n", widths[s], k, out[500], out[501], hash(out, sizeof out));
    }
}
