// Sizes and bases loaded from structs. By their types, the stores could change the sizes.
// RUN: %same %s | FileCheck %s
#include "test.h"

struct matrix {
  int rows, columns;
  int *cells;
};

KERNEL void product(struct matrix *c, const struct matrix *a, const struct matrix *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < c->rows; i++)
    for (int j = 0; j < c->columns; j++)
      for (int k = 0; k < a->columns; k++)
        c->cells[i * c->columns + j] += a->cells[i * a->columns + k] * b->cells[k * b->columns + j];
}

DRIVER void run(int n, int m, int p) {
  struct matrix c = {n, m, new_ints(n * m)}, a = {n, p, new_ints(n * p)}, b = {p, m, new_ints(p * m)};
  // The source reads neither operand for an empty result, nor `b` for an empty sum.
  product(&c, n && m ? &a : NULL, n && m && p ? &b : NULL);
}

int main(void) { each_shape(run); }
