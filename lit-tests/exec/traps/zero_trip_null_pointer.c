// Pointers used only inside an inner loop may be null when that loop never runs, so nothing may be loaded or stored
// through them.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

struct config { const unsigned *scale; };

__attribute__((noinline))
void apply(unsigned *restrict sums, unsigned *restrict seen, const unsigned *restrict a,
           const struct config *cfg, int n, int m) {
  for (int i = 0; i < n; i++) {
    seen[i] += i;
    for (int j = 0; j < m; j++) sums[i] += a[j * n + i] * *cfg->scale;
  }
}

static unsigned a[300 * 300], sums[300], seen[300];
int main(void) {
  unsigned scale = 3;
  struct config good = {&scale}, empty = {0};
  int sizes[] = {-5, 0, 1, 23, 300};
  for (int i = 0; i < 300 * 300; i++) a[i] = mix(i);
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    apply(0, 0, 0, 0, 0, n);
    apply(0, seen, 0, 0, n, 0);
    apply(0, seen, 0, &empty, n, -1);
    apply(sums, seen, a, &good, n, n);
    printf("%d %llx %llx\n", n, hash(sums, sizeof sums), hash(seen, sizeof seen));
  }
}
