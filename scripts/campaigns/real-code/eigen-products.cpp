// Products, reductions and element-wise expressions.
#include "eigen.h"

template <class Scalar, int Order> void exercise(int m, int n, int k) {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Order>;
  using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;
  Matrix a = drawn<Matrix>(m, k), b = drawn<Matrix>(k, n), blocked = a * b, lazy = a.lazyProduct(b);
  Vector x = drawn<Vector>(k, 1), y = drawn<Vector>(m, 1);
  REQUIRE((blocked - lazy).cwiseAbs().maxCoeff() < 0.1);
  show("blocked", blocked);
  show("lazy", lazy);
  show("a x", a * x);
  show("a' y", a.transpose() * y);
  show("outer", a + y * x.transpose());
  show("row sums", a.rowwise().sum());
  show("column norms", a.colwise().squaredNorm());
  show("row maxima", a.rowwise().maxCoeff());
  show("broadcast", (a.colwise() - y).cwiseAbs().reverse());
  show("select", (a.array() > 0).select(a, -2 * a));
  Eigen::Index row, column;
  Scalar least = a.minCoeff(&row, &column);
  printf("%a %td %td %a %a %td\n", double(least), row, column, double(a.sum()), double(x.dot(b.col(0))),
         (a.array() > 1).count());
  a.bottomRows(m / 2) += a.topRows(m / 2);
  a.transposeInPlace();
  show("in place", a);
}

int main() {
  for (int m : SIZES)
    for (int n : SIZES) {
      int k = SIZES[draw(COUNT(SIZES))];
      exercise<double, Eigen::ColMajor>(m, n, k);
      exercise<float, Eigen::RowMajor>(m, n, k);
      exercise<int, Eigen::ColMajor>(m, n, k);
    }
}
