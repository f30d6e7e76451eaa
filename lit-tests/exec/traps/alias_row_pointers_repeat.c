// Rows reached through a pointer table may be the same row or overlap, so different row numbers do not mean different
// memory.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void sweep(unsigned **row, int n, int m) {
  for (int j = 1; j < m; j++)
    for (int i = 0; i < n; i++) row[i][j] = row[i][j] * 5 + row[i][j - 1] + i;
}

static unsigned pool[300 * 300], *table[300];
int main(void) {
  int sizes[] = {-1, 0, 1, 9, 300};
  for (int s = 0; s < 5; s++)
    for (int layout = 0; layout < 3; layout++) {
      for (int i = 0; i < 300 * 300; i++) pool[i] = mix(i);
      for (int i = 0; i < 300; i++)
        table[i] = pool + (layout == 0 ? i * 300 : layout == 1 ? i % 3 * 300 : i);
      sweep(table, sizes[s], sizes[s]);
      printf("%d %d %llx\n", sizes[s], layout, hash(pool, sizeof pool));
    }
}
