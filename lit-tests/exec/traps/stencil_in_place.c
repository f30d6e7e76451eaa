// An in-place stencil reads new values behind it and old values ahead of it, including along diagonals and across the
// periodic edge.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

enum { W = 260 };

__attribute__((noinline))
void nine_point(unsigned (*a)[W], int steps, int n) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] += a[i - 1][j + 1] * 3 + a[i + 1][j - 1] * 5 + a[i][j - 1] + (a[i + 1][j + 1] >> 1);
}
__attribute__((noinline))
void anti_diagonal(unsigned (*a)[W], int n) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++) a[i][j] = a[i + 1][j - 1] * 7 + 1;
}
__attribute__((noinline))
void periodic(unsigned *a, int steps, int n) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) a[i] += a[i == 0 ? n - 1 : i - 1] ^ a[i == n - 1 ? 0 : i + 1];
}

static unsigned a[W][W];
int main(void) {
  int sizes[] = {0, 1, 2, 3, 35, W}, steps[] = {0, 1, 37};
  for (int i = 0; i < W * W; i++) a[i / W][i % W] = mix(i);
  for (int s = 0; s < 18; s++) {
    nine_point(a, steps[s % 3], sizes[s / 3]);
    anti_diagonal(a, sizes[s / 3]);
    periodic(a[0], steps[s % 3], sizes[s / 3]);
    printf("%d %llx\n", s, hash(a, sizeof a));
  }
}
