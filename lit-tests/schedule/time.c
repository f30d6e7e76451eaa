// Stencils are tiled across their time steps, however they pass their buffers on.
// RUN: %same %s | FileCheck %s
#include <string.h>

#include "test.h"

KERNEL void two_arrays(int steps, int n, int m, double *a, double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} tiled across
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) b[i * m + j] = (a[(i - 1) * m + j] + a[(i + 1) * m + j] + a[i * m + j + 1]) * 0.3;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) a[i * m + j] = (b[(i - 1) * m + j] + b[(i + 1) * m + j] + b[i * m + j - 1]) * 0.3;
  }
}

KERNEL void three_pointers(int steps, int n, float *past, float *now, float *next) {
  // CHECK: :[[@LINE+1]]:{{.*}} tiled across
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) next[i] = 0.5f * (now[i - 1] + now[i + 1]) - 0.5f * past[i];
    float *spare = past;
    past = now, now = next, next = spare;
  }
}

KERNEL void copy_back(int steps, long n, long m, float *a, float *next) {
  // CHECK: :[[@LINE+1]]:{{.*}} tiled across
  for (int t = 0; t < steps; t++) {
    for (long i = 1; i < n - 1; i++)
      for (long j = 0; j < m; j++) next[i * m + j] = 0.5f * (a[(i - 1) * m + j] + a[(i + 1) * m + j]);
    memcpy(a, next, n * m * sizeof *a);
  }
}

DRIVER void run(int n, int m, int p) {
  two_arrays(p, n, m, new_doubles(n * m), new_doubles(n * m));
  three_pointers(p, n * m, new_floats(n * m), new_floats(n * m), new_floats(n * m));
  copy_back(p, n, m, new_floats(n * m), new_floats(n * m));
}

int main(void) { each_shape(run); }
