// Division and remainder round towards zero while shifts and masks round down, in subscripts, bounds and conditions
// alike.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void subscripts(unsigned *mid, int lo, int hi) {
  for (int i = lo; i < hi; i++)
    for (int j = lo; j < hi; j++) {
      mid[i / 4] += j;
      mid[200 + j % 7] ^= i;
      mid[400 + (i >> 2)] += j & 3;
      mid[600 + j / -3] += i % -5;
    }
}
__attribute__((noinline))
void bounds(unsigned (*a)[320], int lo, int hi) {
  for (int i = lo; i < hi; i++)
    for (int j = i / 3; j <= hi / 2; j++)
      if ((i + j) % 2 == -1 || i % 4 == 1) a[j + 160][i + 160] += i - j;
}

static unsigned line[900], grid[320][320];
int main(void) {
  int ranges[][2] = {{0, 0}, {3, -3}, {-1, 0}, {-9, -2}, {-7, 8}, {0, 150}, {-151, 149}, {-159, -1}};
  for (int s = 0; s < 8; s++) {
    subscripts(line + 100, ranges[s][0], ranges[s][1]);
    bounds(grid, ranges[s][0], ranges[s][1]);
    printf("%d %llx %llx\n", s, hash(line, sizeof line), hash(grid, sizeof grid));
  }
}
