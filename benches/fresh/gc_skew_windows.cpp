// group: reuse
// Skew between guanine and cytosine in overlapping windows of a genome.
#include <string>
#include <vector>

#include "bench.h"

KERNEL std::vector<float> gc_skew(const std::string &genome, size_t window, size_t step) {
  std::vector<float> skew;
  for (size_t start = 0; start + window <= genome.size(); start += step) {
    int g = 0, c = 0;
    for (size_t i = start; i < start + window; ++i) {
      g += genome[i] == 'G';
      c += genome[i] == 'C';
    }
    skew.push_back(g + c ? float(g - c) / (g + c) : 0.0f);
  }
  return skew;
}

int main(int argc, char **argv) {
  std::string genome(opaque(400009), 'A');
  for (char &base : genome) base = "ACGT"[random_bits() % 4];
  size_t window = opaque(1000), step = opaque(10);
  std::vector<float> skew;
  TIME((void)0, skew = gc_skew(genome, window, step));
  result_f32(skew.data(), skew.size());
}
