// Two sums in one nest, one along the rows and one down the columns.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void bicg(int n, int m, float a[n][m], float *q, float *s, const float *p, const float *r) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < m; j++) {
      q[i] = q[i] + a[i][j] * p[j];
      s[j] = s[j] + r[i] * a[i][j];
    }
  }
}

// Integer sums may be reordered, but not moved before the statement that clears `q`.
KERNEL void integer_bicg(int n, int m, int a[n][m], int *q, int *s, const int *p, const int *r) {
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < m; j++) {
      q[i] = q[i] + a[i][j] * p[j];
      s[j] = s[j] + r[i] * a[i][j];
    }
  }
}

DRIVER void run(int n, int m, int p) {
  // The bounds of a variable-length array must be positive.
  n++, p++;
  bicg(n, p, (void *)new_floats(n * p), new_floats(n), new_floats(p), new_floats(p), new_floats(n));
  integer_bicg(n, p, (void *)new_ints(n * p), new_ints(n), new_ints(p), new_ints(p), new_ints(n));
}

int main(void) { each_shape(run); }
