// group: reuse
// Discounted reward still to come at each step of every episode, summed afresh from that step.
#include <vector>

#include "bench.h"

struct Episode {
  std::vector<float> reward, to_go;
};

KERNEL void returns(std::vector<Episode> &batch, float discount) {
  for (Episode &e : batch)
    for (size_t t = 0; t < e.reward.size(); ++t) {
      float total = 0, factor = 1;
      for (size_t k = t; k < e.reward.size(); ++k) {
        total += factor * e.reward[k];
        factor *= discount;
      }
      e.to_go[t] = total;
    }
}

int main(int argc, char **argv) {
  std::vector<Episode> batch(opaque(23));
  for (Episode &e : batch) {
    size_t n = 500 + random_bits() % 600;
    float *v = random_f32(n);
    e.reward.assign(v, v + n);
    e.to_go.resize(n);
  }
  float discount = opaque(99) / 100.0f;
  TIME((void)0, returns(batch, discount));
  for (Episode &e : batch) result_f32(e.to_go.data(), e.to_go.size());
}
