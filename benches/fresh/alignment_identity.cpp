// group: nest
// Fraction of matching residues between all pairs of aligned sequences, ignoring gaps.
#include <string>
#include <vector>

#include "bench.h"

KERNEL std::vector<float> identities(const std::vector<std::string> &msa) {
  const size_t n = msa.size(), columns = msa[0].size();
  std::vector<float> identity(n * n, 1.0f);
  for (size_t a = 0; a < n; ++a)
    for (size_t b = a + 1; b < n; ++b) {
      unsigned same = 0, compared = 0;
      for (size_t c = 0; c < columns; ++c) {
        if (msa[a][c] == '-' || msa[b][c] == '-') continue;
        ++compared;
        if (msa[a][c] == msa[b][c]) ++same;
      }
      identity[a * n + b] = identity[b * n + a] = compared ? float(same) / compared : 0.0f;
    }
  return identity;
}

int main(int argc, char **argv) {
  std::vector<std::string> msa(opaque(163), std::string(opaque(487), '-'));
  for (auto &row : msa)
    for (char &c : row) c = "ACDEFGHIKLMNPQRSTVWY-"[random_bits() % 21];
  std::vector<float> identity;
  TIME((void)0, identity = identities(msa));
  result_f32(identity.data(), identity.size());
}
