// Matrices as vectors of vectors.
// RUN: %same %s | FileCheck %s
#include <vector>

#include "test.h"

using Matrix = std::vector<std::vector<double>>;

KERNEL void product(size_t m, Matrix &c, const Matrix &a, const Matrix &b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < b.size(); k++) c[i][j] += a[i][k] * b[k][j];
}

DRIVER Matrix new_matrix(int rows, int columns) {
  Matrix matrix(rows);
  for (auto &row : matrix) row = new_vector(columns);
  return matrix;
}

DRIVER void run(int n, int m, int p) {
  Matrix c = new_matrix(n, m);
  product(m, c, new_matrix(n, p), new_matrix(p, m));
  for (auto &row : c) show_vector(row);
}

int main() { each_shape(run); }
