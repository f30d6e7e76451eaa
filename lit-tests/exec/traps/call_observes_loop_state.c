// A function called from the nest must be called in source order and must see, and be able to change, the current sums.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

unsigned total, trace, grid[300][300];

__attribute__((noinline))
void observe(int i, int j) {
  trace = trace * 33 + total + grid[i][j] + i;
  if (j == 128) total /= 2;
}
__attribute__((noinline))
unsigned peek(int i) { return total ^ grid[i][0]; }
__attribute__((noinline))
void visit(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      total += grid[i][j];
      if (i % 64 == 0) observe(i, j);
    }
}
__attribute__((noinline))
void visit_reading(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) { grid[i][j] += peek(0); total += j; }
}

int main(void) {
  int sizes[] = {-1, 0, 1, 65, 300};
  for (int i = 0; i < 300 * 300; i++) grid[i / 300][i % 300] = mix(i);
  for (int s = 0; s < 5; s++) {
    visit(sizes[s]);
    visit_reading(sizes[s]);
    printf("%d %x %x %llx\n", sizes[s], total, trace, hash(grid, sizeof grid));
  }
}
