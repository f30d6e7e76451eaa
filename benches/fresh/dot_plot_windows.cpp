// group: reuse
// Dot plot of two DNA sequences, marking the diagonal windows that have enough identical bases.
#include <string>
#include <vector>

#include "bench.h"

KERNEL size_t dot_plot(const std::string &a, const std::string &b, size_t window, unsigned stringency,
                       std::vector<uint8_t> &dots) {
  const size_t rows = a.size() - window + 1, cols = b.size() - window + 1;
  size_t marked = 0;
  for (size_t i = 0; i < rows; ++i)
    for (size_t j = 0; j < cols; ++j) {
      unsigned same = 0;
      for (size_t k = 0; k < window; ++k)
        if (a[i + k] == b[j + k]) ++same;
      dots[i * cols + j] = same >= stringency;
      marked += same >= stringency;
    }
  return marked;
}

int main(int argc, char **argv) {
  size_t n = opaque(1100), m = opaque(1250), window = opaque(21), marked = 0;
  unsigned stringency = opaque(11);
  std::string a(n, 'A'), b(m, 'A');
  for (char &c : a) c = "ACGT"[random_bits() % 4];
  for (char &c : b) c = "ACGT"[random_bits() % 4];
  std::vector<uint8_t> dots((n - window + 1) * (m - window + 1));
  TIME((void)0, marked = dot_plot(a, b, window, stringency, dots));
  result_exact(dots.data(), dots.size());
  result_exact(&marked, 1);
}
