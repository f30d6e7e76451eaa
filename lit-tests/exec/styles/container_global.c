// Sizes and bases loaded from globals. By their types, the stores could change the sizes.
// RUN: %same %s | FileCheck %s
#include "test.h"

int rows, columns, depth;
int *result, *left, *right;

KERNEL void product(void) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      for (int k = 0; k < depth; k++) result[i * columns + j] += left[i * depth + k] * right[k * columns + j];
}

DRIVER void run(int n, int m, int p) {
  rows = n, columns = m, depth = p;
  result = new_ints(n * m), left = new_ints(n * p), right = new_ints(p * m);
  product();
}

int main(void) { each_shape(run); }
