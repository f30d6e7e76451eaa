// group: nest
// Exact gradient of the t-SNE objective with respect to a low-dimensional embedding.
#include <algorithm>
#include <vector>

#include "bench.h"

KERNEL void tsne_gradient(const std::vector<double> &p, const std::vector<double> &y, int n, int dims,
                          std::vector<double> &q, std::vector<double> &gradient) {
  double z = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      double distance = 0;
      for (int d = 0; d < dims; ++d) {
        const double diff = y[i * dims + d] - y[j * dims + d];
        distance += diff * diff;
      }
      q[i * n + j] = i == j ? 0 : 1 / (1 + distance);
      z += q[i * n + j];
    }
  std::fill(gradient.begin(), gradient.end(), 0.0);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      const double force = 4 * (p[i * n + j] - q[i * n + j] / z) * q[i * n + j];
      for (int d = 0; d < dims; ++d) gradient[i * dims + d] += force * (y[i * dims + d] - y[j * dims + d]);
    }
}

int main(int argc, char **argv) {
  const int n = opaque(700), dims = opaque(2);
  const double *u = random_f64(n * n);
  std::vector<double> p(n * n), q(n * n), y(n * dims), gradient(n * dims);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i; ++j) p[i * n + j] = p[j * n + i] = 2 * u[i * n + j] / (n * (n - 1));
  for (double &v : y) v = 20 * (random_bits() / 2147483659.0 - 0.5);
  TIME((void)0, tsne_gradient(p, y, n, dims, q, gradient));
  result_f64(gradient.data(), gradient.size());
}
