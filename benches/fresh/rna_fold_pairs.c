// group: stencil
// Most base pairs that an RNA strand can form, filling a table of row pointers by span.
#include "bench.h"

KERNEL int fold(const uint8_t *base, int n, short **best) {
  for (int span = 4; span < n; span++)
    for (int i = 0; i + span < n; i++) {
      int j = i + span;
      int score = best[i + 1][j - 1] + (base[i] + base[j] == 3);
      for (int k = i; k < j; k++)
        if (best[i][k] + best[k + 1][j] > score) score = best[i][k] + best[k + 1][j];
      best[i][j] = score;
    }
  return best[0][n - 1];
}

int main(int argc, char **argv) {
  int n = opaque(431), pairs = 0;
  uint8_t *base = random_u8(n, 4);
  short *cells = malloc(n * n * sizeof *cells), **best = malloc(n * sizeof *best);
  for (int i = 0; i < n; i++) best[i] = cells + i * n;
  TIME(memset(cells, 0, n * n * sizeof *cells), pairs = fold(base, n, best));
  result_exact(&pairs, 1);
  result_exact(cells, n * n);
}
