// Loops that end on `!=`, over integers and over pointers.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i != n; ++i)
    for (int j = 0; j != m; ++j)
      for (int k = 0; k != p; ++k) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void column_sums(long n, float *first, float *last, const float *a) {
  long m = last - first;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (float *sum = first; sum != last; ++sum, ++a)
    for (long i = 0; i != n; ++i) *sum += a[i * m];
}

DRIVER void run(int n, int m, int p) {
  product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  float *sums = new_floats(m);
  column_sums(n, sums, sums + m, new_floats(n * m));
}

int main(void) { each_shape(run); }
