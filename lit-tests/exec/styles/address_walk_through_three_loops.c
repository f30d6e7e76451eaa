// RUN: %same %s | FileCheck %s
#include "test.h"

typedef struct {
  int planes, rows, columns, terms;
} Shape;

KERNEL void sums(Shape s, const float *in, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int c = 0; c < s.planes; c++, in += s.rows * s.columns)
    for (int y = 0; y < s.rows; y++)
      for (int x = 0; x < s.columns; x++) {
        float sum = 0;
        for (int k = 0; k < s.terms; k++)
          if (x + k < s.columns) sum += in[y * s.columns + x + k];
        *out++ = sum;
      }
}

DRIVER void run(int n, int m, int p) { sums((Shape){n, m, p, 3}, new_floats(n * m * p), new_floats(n * m * p)); }

int main(void) { each_shape(run); }
