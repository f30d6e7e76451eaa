// group: idiom
// Confusion counts at a threshold and the Brier score of a binary classifier.
#include <vector>

#include "bench.h"

struct Metrics {
  size_t confusion[2][2] = {};
  double brier = 0;
};

KERNEL Metrics evaluate(const std::vector<float> &probability, const std::vector<int> &truth,
                        float threshold) {
  Metrics m;
  for (size_t i = 0; i < truth.size(); ++i) {
    ++m.confusion[truth[i]][probability[i] >= threshold];
    double error = probability[i] - truth[i];
    m.brier += error * error;
  }
  m.brier /= truth.size();
  return m;
}

int main(int argc, char **argv) {
  long n = opaque(3000017);
  float *p = random_f32(n), threshold = opaque(6) / 10.0f;
  int *t = random_i32(n, 2);
  std::vector<float> probability(p, p + n);
  std::vector<int> truth(t, t + n);
  Metrics m;
  TIME((void)0, m = evaluate(probability, truth, threshold));
  result_exact(m.confusion, 2);
  result_f64(&m.brier, 1);
}
