// A matrix product whose output is, or overlaps, one of its inputs must read the values it has already updated.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void product(int n, unsigned c[n][n], unsigned a[n][n], unsigned b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

enum { MAX = 163 };
static unsigned buf[3 * MAX * MAX];
int main(void) {
  int sizes[] = {1, 2, 13, MAX};
  for (int s = 0; s < 4; s++) {
    int n = sizes[s], sq = n * n;
    int out[] = {2 * sq, 0, sq, 2 * sq - 1};
    for (int v = 0; v < 4; v++) {
      for (int i = 0; i < 3 * sq; i++) buf[i] = mix(i);
      product(n, (void *)(buf + out[v]), (void *)buf, (void *)(buf + sq));
      printf("%d %d %llx\n", n, v, hash(buf, 3 * sq * sizeof *buf));
    }
  }
}
