// group: nest
// Mean output power of each beam of an antenna array, from complex steering weights.
#include <complex>
#include <vector>

#include "bench.h"

using cf = std::complex<float>;

KERNEL void beam_power(const std::vector<cf> &samples, const std::vector<cf> &steering,
                       size_t antennas, std::vector<float> &power) {
  const size_t snapshots = samples.size() / antennas;
  for (size_t b = 0; b < power.size(); ++b) {
    float total = 0;
    for (size_t t = 0; t < snapshots; ++t) {
      cf y = 0;
      for (size_t a = 0; a < antennas; ++a)
        y += std::conj(steering[b * antennas + a]) * samples[t * antennas + a];
      total += std::norm(y);
    }
    power[b] = total / snapshots;
  }
}

static std::vector<cf> random_complex(size_t n) {
  float *v = random_f32(2 * n);
  std::vector<cf> z(n);
  for (size_t i = 0; i < n; ++i) z[i] = cf(v[2 * i] - 0.5f, v[2 * i + 1] - 0.5f);
  return z;
}

int main(int argc, char **argv) {
  size_t antennas = opaque(24), beams = opaque(181), snapshots = opaque(1203);
  auto samples = random_complex(antennas * snapshots), steering = random_complex(antennas * beams);
  std::vector<float> power(beams);
  TIME((void)0, beam_power(samples, steering, antennas, power));
  result_f32(power.data(), beams);
}
