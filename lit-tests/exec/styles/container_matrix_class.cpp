// A matrix class whose accessors hide the loads of its sizes and its base.
// RUN: %same %s | FileCheck %s
#include <vector>

#include "test.h"

class Matrix {
public:
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), cells_(new_vector(rows * columns)) {}
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double &operator()(int i, int j) { return cells_[i * columns_ + j]; }
  double operator()(int i, int j) const { return cells_[i * columns_ + j]; }
  void show() const { show_vector(cells_); }

private:
  int rows_, columns_;
  std::vector<double> cells_;
};

KERNEL void product(Matrix &c, const Matrix &a, const Matrix &b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < c.rows(); i++)
    for (int j = 0; j < c.columns(); j++)
      for (int k = 0; k < a.columns(); k++) c(i, j) += a(i, k) * b(k, j);
}

DRIVER void run(int n, int m, int p) {
  Matrix c(n, m), a(n, p), b(p, m);
  product(c, a, b);
  c.show();
}

int main() { each_shape(run); }
