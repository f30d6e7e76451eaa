// group: idiom
// Counts of all k-mers of a sequence from a rolling code that restarts at unknown bases.
#include "bench.h"

KERNEL void count_kmers(const uint8_t *base, size_t n, int k, uint32_t *count) {
  uint32_t code = 0, mask = (1u << 2 * k) - 1;
  int valid = 0;
  for (size_t i = 0; i < n; i++) {
    if (base[i] > 3) {
      valid = 0;
      continue;
    }
    code = (code << 2 | base[i]) & mask;
    if (++valid >= k) count[code]++;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(5000011);
  int k = opaque(6), bins = 1 << 2 * k;
  uint8_t *base = random_u8(n, 4);
  for (size_t i = 0; i < n / 900; i++) base[random_bits() % n] = 4;
  uint32_t *count = malloc(bins * sizeof *count);
  TIME(memset(count, 0, bins * sizeof *count), count_kmers(base, n, k, count));
  result_exact(count, bins);
}
