// The guard reads the table of rows only between entries that the source reads. Here the rows start at a bound that
// rounding would put before the table.
// RUN: %same %s | FileCheck %s
// CHECK: optimized this loop nest
#include "test.h"

KERNEL void band(int n, int m, double *out, double **rows) {
  for (int i = 0; i < n; i += 2)
    for (int j = MAX(i - 2, 0); j < m; j++)
      if (j < i) out[i * m + j] = rows[j][i];
}

DRIVER void run(int n, int m, int p) {
  double *cells = new_doubles(m * n), *out = new_doubles(n * m);
  double **table = (double **)fenced(TEST_PAGE, PROT_NONE);
  if (mprotect(table - TEST_PAGE / 8, TEST_PAGE, PROT_NONE) != 0) abort();
  for (int j = 0; j < m; j++) table[j] = cells + j * n;
  band(n, m, out, table);
}

int main(void) { each_shape(run); }
