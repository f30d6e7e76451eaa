// Partial sums that are stored or fed to another sum must have their source-order values.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

enum { W = 300 };

__attribute__((noinline))
unsigned running(unsigned (*restrict out)[W], unsigned (*restrict a)[W], int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) {
    unsigned before = s;
    for (int j = 0; j < n; j++) { s += a[j][i]; out[j][i] = before; }
  }
  return s;
}
__attribute__((noinline))
unsigned sum_of_sums(unsigned *restrict cell, unsigned (*restrict a)[W], int n) {
  unsigned t = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) { *cell += a[j][i]; t += *cell; }
  return t;
}
__attribute__((noinline))
unsigned all_but_last(const unsigned *a, int n) {
  unsigned s = 1, previous = 0;
  for (int i = 0; i < n; i++) { previous = s; s += a[i]; }
  return previous;
}

static unsigned a[W][W], out[W][W];
int main(void) {
  int sizes[] = {-1, 0, 1, 2, 33, 256, W};
  for (int i = 0; i < W * W; i++) a[i / W][i % W] = mix(i);
  for (int s = 0; s < 7; s++) {
    unsigned cell = 5, r = running(out, a, sizes[s]), t = sum_of_sums(&cell, a, sizes[s]);
    printf("%x %x %x %x %llx\n", r, t, cell, all_but_last(a[3], sizes[s]), hash(out, sizeof out));
  }
}
