// A sum of negative zeros stays negative zero, and skipped or padded terms must not turn it positive or multiply an
// infinity by zero.
// RUN: %same %s
#include <math.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
double sum(const double *a, int n, double s) {
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
__attribute__((noinline))
double selected(const double *a, const int *keep, int n, double s) {
  for (int i = 0; i < n; i++)
    if (keep[i]) s += a[i];
  return s;
}
__attribute__((noinline))
void lower_times(double *restrict y, const double *restrict m, const double *restrict x, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) y[i] += m[j * n + i] * x[j];
}

static double zeros[301 * 301], x[301], y[301];
static int keep[301];
int main(void) {
  int sizes[] = {0, 1, 2, 7, 64, 301};
  for (int i = 0; i < 301 * 301; i++) zeros[i] = -0.0;
  for (int s = 0; s < 6; s++) {
    int n = sizes[s];
    for (int i = 0; i < 301; i++) keep[i] = i % 3 == 1, y[i] = -0.0, x[i] = i >= n - 1 ? INFINITY : 2;
    lower_times(y, zeros, x, n);
    printf("%d %a %a %a %a %llx\n", n, sum(zeros, n * n, -0.0), sum(zeros, n * n, 0.0),
           selected(zeros, keep, n, -0.0), y[n / 2], hash(y, sizeof y));
  }
}
