// group: idiom
// Best split of each binned feature, from histograms of gradients and hessians scanned left to right.
#include <numeric>
#include <vector>

#include "bench.h"

struct Stats {
  double grad = 0, hess = 0;
};

KERNEL void find_splits(const std::vector<std::vector<uint8_t>> &columns, const std::vector<float> &grad,
                        const std::vector<float> &hess, unsigned bins, std::vector<double> &gain,
                        std::vector<unsigned> &cut) {
  const double g = std::accumulate(grad.begin(), grad.end(), 0.0), h = std::accumulate(hess.begin(), hess.end(), 0.0);
  auto merit = [](double gs, double hs) { return gs * gs / (hs + 1); };
  for (size_t f = 0; f < columns.size(); ++f) {
    std::vector<Stats> hist(bins);
    for (size_t r = 0; r < grad.size(); ++r) {
      Stats &s = hist[columns[f][r]];
      s.grad += grad[r];
      s.hess += hess[r];
    }
    Stats left;
    gain[f] = 0;
    cut[f] = 0;
    for (unsigned b = 0; b + 1 < bins; ++b) {
      left.grad += hist[b].grad;
      left.hess += hist[b].hess;
      const double score = merit(left.grad, left.hess) + merit(g - left.grad, h - left.hess) - merit(g, h);
      if (score > gain[f]) gain[f] = score, cut[f] = b;
    }
  }
}

int main(int argc, char **argv) {
  size_t rows = opaque(100000), features = opaque(54);
  unsigned bins = opaque(63);
  std::vector<std::vector<uint8_t>> columns;
  for (size_t f = 0; f < features; ++f) {
    uint8_t *c = random_u8(rows, bins);
    columns.emplace_back(c, c + rows);
  }
  float *p = random_f32(rows);
  std::vector<float> grad(rows), hess(rows);
  for (size_t r = 0; r < rows; ++r) grad[r] = p[r] - (columns[3][r] > 30), hess[r] = p[r] * (1 - p[r]);
  std::vector<double> gain(features);
  std::vector<unsigned> cut(features);
  TIME((void)0, find_splits(columns, grad, hess, bins, gain, cut));
  result_f64(gain.data(), features);
  result_exact(cut.data(), features);
}
