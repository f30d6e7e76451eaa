// group: reuse
// Scores candidate peptides against a binned tandem mass spectrum after subtracting its local background.
#include <vector>

#include "bench.h"

struct Peptide {
  std::vector<int> fragment_bins;
};

KERNEL std::vector<float> xcorr(const std::vector<float> &spectrum, int max_offset,
                                const std::vector<Peptide> &candidates) {
  const int bins = spectrum.size();
  std::vector<float> corrected(bins), scores;
  for (int i = 0; i < bins; ++i) {
    float background = 0;
    for (int j = i - max_offset; j <= i + max_offset; ++j)
      if (j >= 0 && j < bins) background += spectrum[j];
    corrected[i] = spectrum[i] - (background - spectrum[i]) / (2 * max_offset);
  }
  for (const Peptide &peptide : candidates) {
    float score = 0;
    for (int bin : peptide.fragment_bins) score += corrected[bin];
    scores.push_back(0.005f * score);
  }
  return scores;
}

int main(int argc, char **argv) {
  std::vector<float> spectrum(opaque(20000));
  for (float &v : spectrum) v = random_bits() % 20 ? 0 : 50 * (random_bits() / 2147483659.0);
  std::vector<Peptide> candidates(opaque(5000));
  for (Peptide &peptide : candidates) {
    peptide.fragment_bins.resize(2 * (6 + random_bits() % 20));
    for (int &bin : peptide.fragment_bins) bin = random_bits() % spectrum.size();
  }
  const int max_offset = opaque(75);
  std::vector<float> scores;
  TIME((void)0, scores = xcorr(spectrum, max_offset, candidates));
  result_f32(scores.data(), scores.size());
}
