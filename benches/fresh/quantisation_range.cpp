// group: idiom
// Smallest and largest weight of a tensor, then its 8-bit codes within that range.
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

KERNEL float quantise(const std::vector<float> &weights, std::vector<uint8_t> &codes) {
  const auto range = std::minmax_element(weights.begin(), weights.end());
  const float lo = *range.first, scale = 255.0f / (*range.second - lo);
  std::transform(weights.begin(), weights.end(), codes.begin(),
                 [=](float w) { return static_cast<uint8_t>((w - lo) * scale); });
  return scale;
}

int main(int argc, char **argv) {
  long n = opaque(2000003);
  float *v = random_f32(n), scale = 0;
  std::vector<float> weights(v, v + n);
  std::vector<uint8_t> codes(n);
  TIME((void)0, scale = quantise(weights, codes));
  result_f32(&scale, 1);
  result_exact(codes.data(), n);
}
