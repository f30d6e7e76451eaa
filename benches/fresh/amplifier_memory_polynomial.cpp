// group: reuse
// Predistorts a complex baseband signal with an odd-order memory polynomial model of a power amplifier.
#include <complex>
#include <vector>

#include "bench.h"

using sample = std::complex<float>;

KERNEL void predistort(const std::vector<sample> &x, const std::vector<std::vector<sample>> &coeff,
                       std::vector<sample> &y) {
  for (size_t n = 0; n < x.size(); ++n) {
    sample acc = 0;
    for (size_t m = 0; m < coeff.size() && m <= n; ++m) {
      sample basis = x[n - m];
      const float envelope = std::norm(x[n - m]);
      for (const sample &c : coeff[m]) {
        acc += c * basis;
        basis *= envelope;
      }
    }
    y[n] = acc;
  }
}

static sample random_sample() {
  float re = random_bits() / 2147483659.0 - 0.5, im = random_bits() / 2147483659.0 - 0.5;
  return {re, im};
}

int main(int argc, char **argv) {
  std::vector<sample> x(opaque(61440)), y(x.size());
  std::vector<std::vector<sample>> coeff(opaque(7), std::vector<sample>(opaque(4)));
  for (auto &v : x) v = random_sample();
  for (auto &tap : coeff)
    for (auto &c : tap) c = 0.1f * random_sample();
  coeff[0][0] = 1;
  TIME((void)0, predistort(x, coeff, y));
  result_f32(y.data(), 2 * y.size());
}
