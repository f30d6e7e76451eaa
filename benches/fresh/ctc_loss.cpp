// group: stencil
// Connectionist temporal classification loss of each utterance, by the forward recursion in log space.
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

constexpr float log_zero = -1e30f;
constexpr int blank = 0;

struct Utterance {
  std::vector<std::vector<float>> log_probs;
  std::vector<int> labels;
};

static float log_add(float a, float b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

KERNEL void ctc_loss(const std::vector<Utterance> &batch, std::vector<float> &loss) {
  for (size_t b = 0; b < batch.size(); ++b) {
    const auto &[log_probs, labels] = batch[b];
    const int frames = log_probs.size(), states = 2 * labels.size() + 1;
    std::vector<std::vector<float>> alpha(frames, std::vector<float>(states, log_zero));
    alpha[0][0] = log_probs[0][blank];
    alpha[0][1] = log_probs[0][labels[0]];
    for (int t = 1; t < frames; ++t)
      for (int s = 0; s < states; ++s) {
        const int token = s % 2 ? labels[s / 2] : blank;
        float sum = alpha[t - 1][s];
        if (s > 0) sum = log_add(sum, alpha[t - 1][s - 1]);
        if (s > 2 && token != blank && token != labels[s / 2 - 1]) sum = log_add(sum, alpha[t - 1][s - 2]);
        alpha[t][s] = sum + log_probs[t][token];
      }
    loss[b] = -log_add(alpha[frames - 1][states - 1], alpha[frames - 1][states - 2]);
  }
}

int main(int argc, char **argv) {
  const int frames = opaque(300), tokens = opaque(29), length = opaque(60);
  std::vector<Utterance> batch(opaque(8));
  for (Utterance &u : batch) {
    u.log_probs.assign(frames, std::vector<float>(tokens));
    for (auto &row : u.log_probs) {
      float total = 0;
      for (float &v : row) total += v = 1 + random_bits() % 1000;
      for (float &v : row) v = std::log(v / total);
    }
    for (int i = 0; i < length; ++i) u.labels.push_back(1 + random_bits() % (tokens - 1));
  }
  std::vector<float> loss(batch.size());
  TIME((void)0, ctc_loss(batch, loss));
  result_f32(loss.data(), loss.size());
}
