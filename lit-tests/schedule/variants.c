// Nests that gain only after their form has changed.
// RUN: %same %s --default | FileCheck %s
#include "test.h"

KERNEL void factorize(int n, double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} blocked a triangular recurrence
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
      a[i * n + j] /= a[j * n + j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
  }
}

// The early terms of an integer solve go to an accumulator of their own, which must stay in its block.
KERNEL void solve(int n, unsigned *x, const unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} blocked a triangular recurrence
  for (int j = 0; j < n; j++) {
    for (int k = 0; k < j; k++) x[j] -= a[k * n + j] * x[k];
    x[j] *= a[j * n + j] | 1;
  }
}

KERNEL void shortest_paths(int n, int *d) {
  // CHECK: :[[@LINE+1]]:{{.*}} split a loop at its pivot
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) d[i * n + j] = MIN(d[i * n + j], d[i * n + k] + d[k * n + j]);
}

KERNEL void sweep(int n, int m, double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} skewed into a wavefront
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++) a[i * m + j] = (a[(i - 1) * m + j + 1] + a[i * m + j - 1] + a[i * m + j]) / 3;
}

KERNEL void staggered(int n, float *a, float *b, const float *c) {
  // CHECK: :[[@LINE+1]]:{{.*}} reordered its statements
  for (int i = 1; i < n - 1; i++) {
    a[i] = b[i - 1] / c[i];
    b[i] = b[i + 1] / c[i];
  }
}

KERNEL void erode(int n, int m, int radius, unsigned char *out, const unsigned char *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) {
      unsigned char least = 255;
      for (int dx = -radius; dx <= radius; dx++) least = MIN(least, in[y * m + MAX(0, MIN(m - 1, x + dx))] | dx * dx);
      out[y * m + x] = least;
    }
}

KERNEL void skip_zeros(int n, int m, int p, double *c, const int *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} simplified a reduction
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      for (int j = 0; j < m; j++)
        for (int k = 0; k < p; k++) c[i * m + j] += a[i] * b[j * p + k];
}

DRIVER void run(int n, int m, int p) {
  double *matrix = new_doubles(4 * n * n);
  for (int i = 0; i < 2 * n; i++) matrix[i * 2 * n + i] += 100;
  factorize(2 * n, matrix);
  solve(p, new_unsigneds(p), new_unsigneds(p * p));
  shortest_paths(n, new_indices(n * n, 1000));
  sweep(n, m, new_doubles(n * m));
  staggered(p, new_floats(p), new_floats(p), new_floats(p));
  erode(n, p, m % 7, new_bytes(n * p), new_bytes(n * p));
  skip_zeros(n, m, p, new_doubles(n * m), new_ints(n), new_doubles(m * p));
}

int main(void) { each_shape(run); }
