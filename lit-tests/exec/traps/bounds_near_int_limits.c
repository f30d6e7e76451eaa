// Loops that end at INT_MAX or start at INT_MIN must visit every point once, although rounding a bound outwards would
// overflow.
// RUN: %same %s
#include <limits.h>
#include <stdio.h>

#include "test.h"

enum { W = 300 };

__attribute__((noinline))
void fill(unsigned (*restrict a)[W], unsigned (*restrict b)[W], int lo, int hi) {
  for (int i = lo; i < hi; i++)
    for (int j = lo; j < hi; j++) a[j - lo][i - lo] += b[i - lo][j - lo] + (unsigned)i * 3 + j;
}
__attribute__((noinline))
unsigned big_steps(int from, int to, int step) {
  unsigned s = 0;
  for (int i = from; i > to; i -= step) s = s + (unsigned)i / 8 + 1;
  return s;
}

static unsigned a[W][W], b[W][W];
int main(void) {
  int sizes[] = {0, 1, 31, 33, 299};
  for (int i = 0; i < W * W; i++) b[i / W][i % W] = mix(i);
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    fill(a, b, INT_MAX - n, INT_MAX);
    fill(a, b, INT_MIN, INT_MIN + n);
    fill(a, b, INT_MAX - n, INT_MIN + n);
    printf("%d %llx %x %x\n", n, hash(a, sizeof a), big_steps(INT_MAX, -n - 1, INT_MAX - 400),
           big_steps(INT_MAX - n, INT_MIN + (1 << 24), 1 << 24));
  }
}
