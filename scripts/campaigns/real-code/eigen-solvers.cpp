// Dense and sparse factorizations, judged by their residuals.
#include "eigen.h"
#include <Eigen/Dense>
#include <Eigen/Sparse>

using Eigen::MatrixXd;
using Eigen::VectorXd;

static void judge(const char *label, const MatrixXd &a, const VectorXd &x, const VectorXd &b) {
  show(label, x);
  REQUIRE((a * x - b).norm() <= 1e-9 * a.norm() * x.norm());
}

int main() {
  for (int n : SIZES) {
    MatrixXd a = drawn<MatrixXd>(n, n), definite = a * a.transpose() + MatrixXd::Identity(n, n);
    VectorXd b = drawn<VectorXd>(n, 1);
    judge("LU", a, a.partialPivLu().solve(b), b);
    judge("full LU", a, a.fullPivLu().solve(b), b);
    judge("QR", a, a.householderQr().solve(b), b);
    judge("LLT", definite, definite.llt().solve(b), b);
    Eigen::SelfAdjointEigenSolver<MatrixXd> spectrum(definite);
    VectorXd last = spectrum.eigenvectors().col(n - 1);
    show("eigenvectors", spectrum.eigenvectors());
    judge("eigenvector", definite, last, last * spectrum.eigenvalues()[n - 1]);

    MatrixXd thin = (definite.array().abs() > 500).select(definite, 0);
    thin.diagonal().array() += 1000.0 * n;
    Eigen::SparseMatrix<double> sparse = thin.sparseView();
    judge("sparse LDLT", thin, Eigen::SimplicialLDLT<decltype(sparse)>(sparse).solve(b), b);
  }
}
