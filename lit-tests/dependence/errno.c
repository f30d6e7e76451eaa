// `errno` keeps the last error in source order, so calls that can raise two different errors keep their order.
// RUN: %same %s | FileCheck %s
#include <errno.h>
#include <math.h>

#include "test.h"

KERNEL void logarithms(int n, double *restrict out, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[i * n + j] = log(a[i * n + j]);
}

DRIVER void run(int n) {
  double *a = new_doubles(n * n);
  for (int i = 0; i < n * n; i++) a[i] += 2;
  // The pole comes last by columns, and the negative number last by rows.
  a[n - 1] = 0;
  a[(n - 1) * n] = -1;
  errno = 0;
  logarithms(n, new_doubles(n * n), a);
  show_integer(errno);
}

int main(void) { run(100); }
