// group: reuse
// Schmidl-Cox timing metric: correlation of two adjacent half symbols over their energy, at every sample offset.
#include <complex>
#include <vector>

#include "bench.h"

using Sample = std::complex<float>;

KERNEL void timing_metric(const std::vector<Sample> &rx, size_t half, std::vector<float> &metric) {
  for (size_t d = 0; d + 2 * half <= rx.size(); ++d) {
    Sample p = 0;
    float energy = 0;
    for (size_t m = 0; m < half; ++m) {
      p += std::conj(rx[d + m]) * rx[d + m + half];
      energy += std::norm(rx[d + m + half]);
    }
    metric[d] = std::norm(p) / (energy * energy);
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(40000), half = opaque(128);
  float *iq = random_f32(2 * n);
  std::vector<Sample> rx(n);
  for (size_t i = 0; i < n; ++i) rx[i] = Sample(iq[2 * i] - 0.5f, iq[2 * i + 1] - 0.5f);
  for (size_t i = 0; i < half; ++i) rx[n / 3 + half + i] = rx[n / 3 + i];
  std::vector<float> metric(n - 2 * half + 1);
  TIME((void)0, timing_metric(rx, half, metric));
  result_f32(metric.data(), metric.size());
}
