// group: nest
// Nadaraya-Watson smoother with the Epanechnikov kernel, evaluated on a regular grid.
#include <cmath>
#include <vector>

#include "bench.h"

struct Observation {
  double x, y;
};

static double epanechnikov(double u) { return std::abs(u) < 1 ? 0.75 * (1 - u * u) : 0.0; }

KERNEL std::vector<double> smooth(const std::vector<Observation> &data, int points, double h) {
  std::vector<double> fit(points);
  for (int g = 0; g < points; ++g) {
    double at = (g + 0.5) / points, top = 0, bottom = 0;
    for (const auto &[x, y] : data) {
      double w = epanechnikov((x - at) / h);
      top += w * y;
      bottom += w;
    }
    fit[g] = bottom > 0 ? top / bottom : 0;
  }
  return fit;
}

int main(int argc, char **argv) {
  int n = opaque(7001), points = opaque(501);
  double *v = random_f64(2 * n), h = opaque(15) / 100.0;
  std::vector<Observation> data(n);
  for (int i = 0; i < n; ++i) data[i] = {v[2 * i], v[2 * i + 1]};
  std::vector<double> fit;
  TIME((void)0, fit = smooth(data, points, h));
  result_f64(fit.data(), points);
}
