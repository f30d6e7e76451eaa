// group: nest
// Directed Hausdorff distance and mean closest-point distance between two surfaces.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "bench.h"

using Point = std::array<float, 3>;

static float squared(const Point &a, const Point &b) {
  float s = 0;
  for (size_t k = 0; k < a.size(); ++k) s += (a[k] - b[k]) * (a[k] - b[k]);
  return s;
}

KERNEL void compare(const std::vector<Point> &from, const std::vector<Point> &to, float &worst,
                    float &mean) {
  worst = mean = 0;
  for (const Point &p : from) {
    float closest = std::numeric_limits<float>::max();
    for (const Point &q : to) closest = std::min(closest, squared(p, q));
    worst = std::max(worst, std::sqrt(closest));
    mean += std::sqrt(closest);
  }
  mean /= from.size();
}

static std::vector<Point> random_points(long n) {
  std::vector<Point> points(n);
  memcpy(points.data(), random_f32(3 * n), n * sizeof(Point));
  return points;
}

int main(int argc, char **argv) {
  auto from = random_points(opaque(2203)), to = random_points(opaque(2909));
  float worst = 0, mean = 0;
  TIME((void)0, compare(from, to, worst, mean));
  result_f32(&worst, 1);
  result_f32(&mean, 1);
}
