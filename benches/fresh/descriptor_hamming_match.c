// group: nest
// Nearest binary descriptor by Hamming distance, kept only if it clearly beats the second nearest.
#include <limits.h>

#include "bench.h"

KERNEL void match(const uint64_t *query, unsigned nq, const uint64_t *train, unsigned nt,
                  unsigned words, int *partner) {
  for (unsigned q = 0; q < nq; q++) {
    int best = INT_MAX / 64, second = INT_MAX / 64, index = -1;
    for (unsigned t = 0; t < nt; t++) {
      int d = 0;
      for (unsigned w = 0; w < words; w++)
        d += __builtin_popcountll(query[q * words + w] ^ train[t * words + w]);
      if (d < best) {
        second = best;
        best = d;
        index = t;
      } else if (d < second) {
        second = d;
      }
    }
    partner[q] = 50 * best < 49 * second ? index : -1;
  }
}

int main(int argc, char **argv) {
  unsigned nq = opaque(1003), nt = opaque(1511), words = opaque(4);
  uint64_t *query = (uint64_t *)random_u8(8 * nq * words, 256);
  uint64_t *train = (uint64_t *)random_u8(8 * nt * words, 256);
  int *partner = random_i32(nq, 2);
  TIME((void)0, match(query, nq, train, nt, words, partner));
  result_exact(partner, nq);
}
