// A lower triangle stored without gaps, by formula and by a running index.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void gram_by_formula(int n, int p, double *g, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < p; k++) g[i * (i + 1) / 2 + j] += a[i * p + k] * a[j * p + k];
}

KERNEL void gram_by_cursor(int n, int p, double *g, const double *a) {
  int cell = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} simplified a reduction
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * a[j * p + k];
      g[cell++] = sum;
    }
}

DRIVER void run(int n, int m, int p) {
  gram_by_formula(n, p, new_doubles(n * (n + 1) / 2), new_doubles(n * p));
  gram_by_cursor(m, p, new_doubles(m * (m + 1) / 2), new_doubles(m * p));
}

int main(void) { each_shape(run); }
