// group: nest
// A fixed number of conjugate-gradient iterations on a dense symmetric system.
#include <numeric>
#include <vector>

#include "bench.h"

using Vec = std::vector<double>;

static double dot(const Vec &a, const Vec &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

KERNEL Vec solve(const std::vector<Vec> &A, const Vec &b, int iterations) {
  const size_t n = b.size();
  Vec x(n), r = b, p = b, Ap(n);
  double rr = dot(r, r);
  for (int it = 0; it < iterations; ++it) {
    for (size_t i = 0; i < n; ++i) Ap[i] = dot(A[i], p);
    double alpha = rr / dot(p, Ap);
    for (size_t i = 0; i < n; ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * Ap[i];
    }
    double next = dot(r, r);
    for (size_t i = 0; i < n; ++i) p[i] = r[i] + next / rr * p[i];
    rr = next;
  }
  return x;
}

int main(int argc, char **argv) {
  int n = opaque(703), iterations = opaque(19);
  double *v = random_f64(n * n), *rhs = random_f64(n);
  std::vector<Vec> A(n, Vec(n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) A[i][j] = A[j][i] = v[i * n + j] - 0.5;
    A[i][i] = 25;
  }
  Vec b(rhs, rhs + n), x;
  TIME((void)0, x = solve(A, b, iterations));
  result_f64(x.data(), n);
}
