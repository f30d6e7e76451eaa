// Each point takes the first of its nearest centres.
// RUN: %same %s | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL void assign(int n, int m, int p, int *nearest, const float *points, const float *centres) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++) {
    float best = INFINITY;
    int at = -1;
    for (int j = 0; j < m; j++) {
      float distance = 0;
      for (int k = 0; k < p; k++) {
        float gap = points[i * p + k] - centres[j * p + k];
        distance += gap * gap;
      }
      if (distance < best) best = distance, at = j;
    }
    nearest[i] = at;
  }
}

DRIVER void run(int n, int m, int p) {
  // Every centre occurs more than once, so that every point has a tie.
  float *centres = new_floats(m * p);
  for (int i = m / 2 * p; i < m * p; i++) centres[i] = centres[i - m / 2 * p];
  assign(n, m, p, new_ints(n), new_floats(n * p), centres);
}

int main(void) { each_shape(run); }
