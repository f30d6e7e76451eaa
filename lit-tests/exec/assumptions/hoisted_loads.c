// The fast arm loads a bound once, which needs the nest not to write it.
// RUN: %same %s --arms | FileCheck %s
#include "test.h"

KERNEL void column_sums(const int *n, int m, int *sums, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < *n; i++) sums[j] += a[i * m + j];
}

enum { N = 37, M = 45, COLUMN = 20 };

DRIVER void run(const char *call, int bound_is_a_sum) {
  int n = N, *sums = new_ints(M), *a = new_ints(N * M);
  // Summing this column counts its cell down from N.
  sums[COLUMN] = N;
  for (int i = 0; i < N; i++) a[i * M + COLUMN] = -1;
  announce(call);
  column_sums(bound_is_a_sum ? &sums[COLUMN] : &n, M, sums, a);
  show_arrays();
}

int main(void) {
  // CHECK: call: fixed bound
  // CHECK-NEXT: fast arm
  run("fixed bound", 0);
  // CHECK-NEXT: call: shrinking bound
  // CHECK-NEXT: original loop
  run("shrinking bound", 1);
  // With no columns the source never loads the bound, so neither may the guard.
  column_sums(NULL, 0, NULL, NULL);
}
