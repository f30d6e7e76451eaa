// group: nest
// Smoothed-particle hydrodynamics density and pressure, summing the poly6 kernel over each neighbor list.
#include <cmath>
#include <vector>

#include "bench.h"

struct Vec3 {
  float x, y, z;
  Vec3 operator-(const Vec3 &o) const { return {x - o.x, y - o.y, z - o.z}; }
  float length_squared() const { return x * x + y * y + z * z; }
};

struct Particle {
  Vec3 position;
  float mass, density, pressure;
  std::vector<int> neighbors;
};

KERNEL void compute_density(std::vector<Particle> &fluid, float h, float stiffness, float rest_density) {
  const float poly6 = 315.0f / (64.0f * float(M_PI) * std::pow(h, 9.0f));
  for (Particle &p : fluid) {
    p.density = 0;
    for (int j : p.neighbors) {
      const float w = h * h - (p.position - fluid[j].position).length_squared();
      if (w > 0) p.density += fluid[j].mass * poly6 * w * w * w;
    }
    p.pressure = stiffness * (p.density - rest_density);
  }
}

int main(int argc, char **argv) {
  const int side = opaque(26), n = side * side * side;
  std::vector<Particle> fluid(n);
  const float *jitter = random_f32(3 * n);
  auto inside = [side](int v) { return v >= 0 && v < side; };
  for (int i = 0; i < n; ++i, jitter += 3) {
    const int x = i % side, y = i / side % side, z = i / (side * side);
    fluid[i].position = {0.02f * x + 0.006f * jitter[0], 0.02f * y + 0.006f * jitter[1],
                         0.02f * z + 0.006f * jitter[2]};
    fluid[i].mass = 0.008f;
    for (int c = -2; c <= 2; ++c)
      for (int b = -2; b <= 2; ++b)
        for (int a = -2; a <= 2; ++a)
          if (a * a + b * b + c * c <= 5 && inside(x + a) && inside(y + b) && inside(z + c))
            fluid[i].neighbors.push_back(i + a + side * (b + side * c));
  }
  TIME((void)0, compute_density(fluid, 0.04f, 3.0f, 1000.0f));
  std::vector<float> density, pressure;
  for (const Particle &p : fluid) {
    density.push_back(p.density);
    pressure.push_back(p.pressure);
  }
  result_f32(density.data(), n);
  result_f32(pressure.data(), n);
}
