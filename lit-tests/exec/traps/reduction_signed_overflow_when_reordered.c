// Signed sums that never overflow in source order must stay exact, although partial sums in any other grouping would
// overflow.
// RUN: %same %s
#include <limits.h>
#include <stdio.h>

#include "test.h"

enum { W = 300 };

__attribute__((noinline))
long long by_columns(int (*a)[W], int rows, int cols) {
  int s = 0;
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++) s += a[i][j];
  return s;
}
__attribute__((noinline))
void pair_windows(long long *restrict out, const int *restrict a, int n, int w) {
  for (int i = 0; i + w <= n; i++) {
    int s = 0;
    for (int j = 0; j < w; j++) s += a[i + j];
    out[i] = s;
  }
}

static int a[W][W], flat[4000];
static long long out[4001];
int main(void) {
  int sizes[] = {0, 1, 2, 37, W};
  for (int i = 0; i < W * W; i++) a[i / W][i % W] = (i / W & 1 ? -2000000000 : 2000000000) + i % 7;
  for (int s = 0; s < 5; s++) {
    int w = sizes[s];
    for (int i = 0; i < 4000; i++) flat[i] = INT_MAX / (w ? w : 1) - mix(i) % 100;
    pair_windows(out, flat, 4000, w);
    printf("%d %lld %llx\n", w, by_columns(a, w & ~1, w), hash(out, sizeof out));
  }
}
