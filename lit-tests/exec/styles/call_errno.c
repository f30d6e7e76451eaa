// Maths functions leave in `errno` the last error in source order, or what it held before.
// RUN: %same %s | FileCheck %s
#include <errno.h>
#include <math.h>

#include "test.h"

KERNEL void column_roots(int n, int m, double *sums, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) sums[j] += sqrt(a[i * m + j]);
}

KERNEL void column_logarithms(int n, int m, double *sums, const double *a) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) sums[j] += log(a[i * m + j]);
}

DRIVER void observe(void (*kernel)(int, int, double *, const double *), int n, int m, const double *a) {
  double *sums = calloc(m, sizeof *sums);
  errno = EINTR;
  kernel(n, m, sums, a);
  show_integer(errno);
  for (int j = 0; j < m; j++) show_real(sums[j]);
  free(sums);
}

DRIVER void run(int n, int m, int p) {
  double *a = new_doubles(n * m);
  for (int i = 0; i < n * m; i++) a[i] += 1;
  observe(column_roots, n, m, a);
  observe(column_logarithms, n, m, a);
  if (n < 2 || m < 2) return;
  // By columns, the logarithm's range error comes last. By rows, its domain error would.
  a[m - 1] = 0;
  a[(n - 1) * m] = -1;
  observe(column_roots, n, m, a);
  observe(column_logarithms, n, m, a);
}

int main(void) { each_shape(run); }
