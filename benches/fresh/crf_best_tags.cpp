// group: nest
// Highest-scoring tag sequence of a linear-chain random field, by max-plus recursion and back pointers.
#include <algorithm>
#include <vector>

#include "bench.h"

using Matrix = std::vector<std::vector<float>>;

KERNEL float decode(const Matrix &emit, const Matrix &trans, std::vector<int> &path) {
  const size_t len = emit.size(), tags = trans.size();
  std::vector<float> score = emit[0], next(tags);
  std::vector<int> back(len * tags);
  for (size_t t = 1; t < len; ++t) {
    for (size_t to = 0; to < tags; ++to) {
      float best = score[0] + trans[0][to];
      int arg = 0;
      for (size_t from = 1; from < tags; ++from) {
        const float s = score[from] + trans[from][to];
        if (s > best) best = s, arg = from;
      }
      next[to] = best + emit[t][to];
      back[t * tags + to] = arg;
    }
    score.swap(next);
  }
  const auto top = std::max_element(score.begin(), score.end());
  path[len - 1] = top - score.begin();
  for (size_t t = len - 1; t > 0; --t) path[t - 1] = back[t * tags + path[t]];
  return *top;
}

static Matrix random_matrix(size_t rows, size_t cols) {
  const float *p = random_f32(rows * cols);
  Matrix m;
  for (size_t r = 0; r < rows; ++r) m.emplace_back(p + r * cols, p + (r + 1) * cols);
  return m;
}

int main(int argc, char **argv) {
  size_t len = opaque(2500), tags = opaque(45);
  Matrix emit = random_matrix(len, tags), trans = random_matrix(tags, tags);
  std::vector<int> path(len);
  float best = 0;
  TIME((void)0, best = decode(emit, trans, path));
  result_exact(path.data(), len);
  result_f32(&best, 1);
}
