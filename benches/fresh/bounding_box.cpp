// group: idiom
// Axis-aligned bounding box of a cloud of points.
#include <algorithm>
#include <vector>

#include "bench.h"

struct Vec3 {
  float x, y, z;
};

struct Box {
  Vec3 lo, hi;
  void grow(const Vec3 &p) {
    lo = {std::min(lo.x, p.x), std::min(lo.y, p.y), std::min(lo.z, p.z)};
    hi = {std::max(hi.x, p.x), std::max(hi.y, p.y), std::max(hi.z, p.z)};
  }
};

KERNEL Box bounds(const std::vector<Vec3> &cloud) {
  Box box{cloud.front(), cloud.front()};
  for (const Vec3 &p : cloud) box.grow(p);
  return box;
}

int main(int argc, char **argv) {
  long n = opaque(2000003);
  float *v = random_f32(3 * n);
  std::vector<Vec3> cloud(n);
  for (long i = 0; i < n; ++i) cloud[i] = {v[3 * i], v[3 * i + 1], v[3 * i + 2]};
  Box box{};
  TIME((void)0, box = bounds(cloud));
  result_f32(&box, 6);
}
