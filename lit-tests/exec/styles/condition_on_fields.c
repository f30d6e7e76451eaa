// Fields of structs under tests, in the last vector before an inaccessible page.
// flags: -ffast-math -fopenmp -polyfold-threads
// RUN: %same %s | FileCheck %s
// CHECK: optimized this loop nest: {{.*}}vectorized as
#include "test.h"

typedef struct {
  float x, y, z;
} Point;

static Point *points;

KERNEL void erode(unsigned n, float *out) {
  for (unsigned i = 0; i < n + 4; i++)
    for (unsigned j = 0; j < n + 3; j++)
      out[i * (n + 3) + j] = MAX(
          MIN(MIN(points[i * (n + 5) + j].y, points[i * (n + 5) + (j + 1)].y), points[i * (n + 5) + (j + 2)].y), 0);
}

DRIVER void run(int n) {
  n %= 40;
  points = (Point *)new_whole_floats(3 * (n + 4) * (n + 5));
  erode(n, new_floats((n + 4) * (n + 3)));
}

int main(void) { each_length(run), run(14), show_arrays(); }
