// The guard reads no entry of a table that the source leaves alone. Each such entry here is inaccessible.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void own_bound(int n, int *m, const int *keys, const int *data, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < *m; j++) out[i] += data[i + keys[j]];
}

KERNEL void own_bound_in_row(int n, const int *m, int **rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < *m; j++) rows[j][i] = i;
}

typedef struct {
  double *cells;
  long length;
} Row;

KERNEL void three_of_four(long n, const Row *rows, double *restrict out) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (long i = 0; i < n; i++)
    if ((i & 3) != 3) {
      double sum = 0;
      for (long j = 0; j < rows[i & 3].length; j++) sum += rows[i & 3].cells[j] * 3;
      out[i] = sum;
    }
}

KERNEL void with_hole(long n, long m, double **rows, double *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      if ((i & 1024) == 0) out[j] += rows[i][j];
}

DRIVER void run(void) {
  int *out = (int *)new_zeros(4000), *data = (int *)new_zeros(4000);
  out[0] = 500, data[0] = -500;
  own_bound(500, out, (int *)fenced(sizeof(int), PROT_NONE), data, out);

  int **only = (int **)fenced(sizeof *only, PROT_NONE);
  only[0] = new_ints(2000), only[0][0] = 500;
  own_bound_in_row(2000, only[0], only);

  Row *three = (Row *)fenced(3 * sizeof *three, PROT_NONE);
  for (int i = 0; i < 3; i++) three[i] = (Row){new_doubles(201), 201};
  three_of_four(201, three, new_doubles(201));

  double **rows = (double **)fenced(3072 * sizeof *rows, PROT_NONE), *cells = new_doubles(1000);
  for (int i = 0; i < 3072; i++) rows[i] = cells;
  if (mprotect(rows + 1024, 1024 * sizeof *rows, PROT_NONE) != 0) abort();
  with_hole(3072, 1000, rows, new_doubles(1000));
  show_arrays();
}

int main(void) { run(); }
