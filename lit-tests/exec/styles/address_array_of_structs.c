// Fields of an array of structs. The field that the loop skips must keep its value.
// RUN: %same %s | FileCheck %s
#include "test.h"

struct point {
  float x, mass, y;
};

KERNEL void column_moments(int n, int m, struct point *sums, const struct point *points) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      sums[j].x += points[i * m + j].x * points[i * m + j].mass;
      sums[j].y += points[i * m + j].y * points[i * m + j].mass;
    }
}

DRIVER struct point *new_points(int count) { return (struct point *)new_floats(3 * count); }

DRIVER void run(int n, int m, int p) { column_moments(n, m, new_points(m), new_points(n * m)); }

int main(void) { each_shape(run); }
