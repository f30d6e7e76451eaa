// group: idiom
// Length of the longest run of one base, and the number of runs, in a terminated string.
#include "bench.h"

KERNEL void runs(const char *seq, size_t *longest, size_t *count) {
  size_t n = strlen(seq), run = 1, best = 1, total = 1;
  for (size_t i = 1; i < n; i++) {
    if (seq[i] == seq[i - 1]) {
      run++;
    } else {
      run = 1;
      total++;
    }
    if (run > best) best = run;
  }
  *longest = best;
  *count = total;
}

int main(int argc, char **argv) {
  size_t n = opaque(4000037), longest = 0, count = 0;
  char *seq = calloc(n + 1, 1);
  for (size_t i = 0; i < n; i++) seq[i] = "ACGT"[random_bits() % 4];
  TIME((void)0, runs(seq, &longest, &count));
  result_exact(&longest, 1);
  result_exact(&count, 1);
}
