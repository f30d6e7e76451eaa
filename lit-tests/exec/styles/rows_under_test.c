// A row pointer that the source loads only under a test. The table ends before the rows that the test rules out.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void sums(int n, int m, const int *is_valid, double **rows, float *restrict out) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}vectorized
  for (int j = 0; j < m; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      if (is_valid[i] > 0) sum += rows[i][j];
    out[j] = sum;
  }
}

DRIVER void run(int n, int m, int p) {
  int *is_valid = new_ints(n);
  double **rows = (double **)fenced(n / 2 * sizeof *rows, PROT_NONE), *cells = new_doubles(n * m);
  for (int i = 0; i < n; i++)
    if (i >= n / 2) is_valid[i] = 0;
    else rows[i] = is_valid[i] > 0 ? cells + i * m : NULL;
  sums(n, m, is_valid, rows, new_floats(m));
}

int main(void) { each_shape(run); }
