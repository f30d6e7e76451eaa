// Terms fetched through an index, and inner bounds loaded from a table.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL int gathered_sum(int n, const int *table, const int *indices) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: optimized this loop nest
  for (int i = 0; i < n; i++) sum += table[indices[i]];
  return sum;
}

KERNEL void sparse_product(int n, unsigned *restrict y, const int *starts, const int *columns, const unsigned *values,
                           const unsigned *x) {
  // Either loop may be the outermost one that changes.
  // CHECK: remark: optimized this loop nest
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++) sum += values[k] * x[columns[k]];
    y[i] = sum;
  }
}

DRIVER void run(int n, int m, int p) {
  show_integer(gathered_sum(n * p, new_ints(m + 1), new_indices(n * p, m + 1)));
  int *starts = new_zeros((n + 1) * sizeof *starts);
  for (int i = 0; i < n; i++) starts[i + 1] = starts[i] + (i % 4 == 1 ? 0 : next_random() % (p + 1));
  int count = starts[n];
  sparse_product(n, new_unsigneds(n), starts, new_indices(count, m + 1), new_unsigneds(count), new_unsigneds(m + 1));
}

int main(void) { each_shape(run); }
