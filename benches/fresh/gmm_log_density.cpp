// group: nest
// Log density of each feature frame under a mixture of diagonal Gaussians.
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

struct Component {
  float log_weight;
  std::vector<float> mean, precision;
};

KERNEL void score(const std::vector<Component> &mix, const float *frames, int dim,
                  std::vector<float> &out) {
  std::vector<float> logp(mix.size());
  for (size_t t = 0; t < out.size(); ++t) {
    const float *x = frames + t * dim;
    for (size_t k = 0; k < mix.size(); ++k) {
      float q = 0;
      for (int d = 0; d < dim; ++d) {
        float diff = x[d] - mix[k].mean[d];
        q += diff * diff * mix[k].precision[d];
      }
      logp[k] = mix[k].log_weight - 0.5f * q;
    }
    float top = *std::max_element(logp.begin(), logp.end()), sum = 0;
    for (float l : logp) sum += std::exp(l - top);
    out[t] = top + std::log(sum);
  }
}

int main(int argc, char **argv) {
  int dim = opaque(39), n = opaque(4001);
  std::vector<Component> mix(opaque(64));
  for (Component &c : mix) {
    float *v = random_f32(2 * dim + 1);
    c.log_weight = -4 - v[2 * dim];
    c.mean.assign(v, v + dim);
    c.precision.assign(v + dim, v + 2 * dim);
  }
  float *frames = random_f32(n * dim);
  std::vector<float> out(n);
  TIME((void)0, score(mix, frames, dim, out));
  result_f32(out.data(), n);
}
