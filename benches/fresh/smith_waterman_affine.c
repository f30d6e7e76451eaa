// group: stencil
// Best local alignment score of two proteins with affine gaps, keeping one row of the table.
#include "bench.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static int8_t substitution[20][20];

KERNEL int align(const uint8_t *a, int n, const uint8_t *b, int m, int open, int extend, int *H,
                 int *E) {
  int best = 0;
  for (int j = 0; j <= m; j++) H[j] = E[j] = 0;
  for (int i = 1; i <= n; i++) {
    int diagonal = 0, F = 0;
    for (int j = 1; j <= m; j++) {
      E[j] = MAX(E[j] - extend, H[j] - open);
      F = MAX(F - extend, H[j - 1] - open);
      int h = MAX(diagonal + substitution[a[i - 1]][b[j - 1]], 0);
      h = MAX(h, MAX(E[j], F));
      diagonal = H[j];
      H[j] = h;
      best = MAX(best, h);
    }
  }
  return best;
}

int main(int argc, char **argv) {
  int n = opaque(1709), m = opaque(2111), open = opaque(11), extend = opaque(1), best = 0;
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 20; j++) substitution[i][j] = i == j ? 6 : (int)(random_bits() % 6) - 3;
  uint8_t *a = random_u8(n, 20), *b = random_u8(m, 20);
  int *H = random_i32(m + 1, 2), *E = random_i32(m + 1, 2);
  TIME((void)0, best = align(a, n, b, m, open, extend, H, E));
  result_exact(&best, 1);
  result_exact(H, m + 1);
}
