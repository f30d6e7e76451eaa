// A strict sum is extended only in the source's order, and no float is ever subtracted.
// RUN: %same %s | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL void prefix(int n, float *y, const float *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} from O(n²) to O(n)
  for (int i = 0; i < n; i++) {
    float sum = 1.5f;
    for (int j = 0; j <= i; j++) sum += x[j];
    y[i] = sum;
  }
}

KERNEL void strict_window(int n, int width, float *y, const float *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} nest: {{[^s]}}
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < width; j++) sum += x[i + j];
    y[i] = sum;
  }
}

KERNEL void relaxed_window(int n, int width, float *y, const float *x) {
#pragma clang fp reassociate(on)
  // CHECK: :[[@LINE+1]]:{{.*}} from O(n²) to O(n)
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < width; j++) sum += x[i + j];
    y[i] = sum;
  }
}

KERNEL void window_maximum(int n, int width, float *y, const float *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} from O(n²) to O(n)
  for (int i = 0; i < n; i++) {
    float most = -1;
    for (int j = 0; j < width; j++) most = x[i + j] > most ? x[i + j] : most;
    y[i] = most;
  }
}

DRIVER void run(int n, int m, int p) {
  prefix(p, new_floats(p), new_floats(p));
  strict_window(p, m, new_floats(p), new_floats(p + m));
  float *with_outlier = new_whole_floats(p + m + 1), *with_ties = new_floats(p + m);
  with_outlier[p / 2] = INFINITY;
  relaxed_window(p, m, new_floats(p), with_outlier);
  for (int i = 0; i < p + m; i++) with_ties[i] = (float[]){0.0f, -0.0f, NAN, -2}[next_random() % 4];
  window_maximum(p, m, new_floats(p), with_ties);
}

int main(void) { each_shape(run); }
