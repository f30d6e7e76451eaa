// The fast arm has no checks, which needs all of them to pass.
// RUN: %same %s --arms | FileCheck %s
#include <setjmp.h>

#include "test.h"

static jmp_buf failed;

DRIVER _Noreturn void out_of_range(long at) {
  show_integer(at);
  longjmp(failed, 1);
}

KERNEL void column_sums(long n, long m, float *sums, const float *a, long length) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++) {
      if (i * m + j >= length) out_of_range(i * m + j);
      sums[j] += a[i * m + j];
    }
}

enum { N = 37, M = 45 };

DRIVER void run(const char *call, long length) {
  announce(call);
  if (!setjmp(failed)) column_sums(N, M, new_floats(M), new_floats(length), length);
  show_arrays();
}

int main(void) {
  // CHECK: call: exact length
  // CHECK-NEXT: fast arm
  run("exact length", N * M);
  // CHECK-NEXT: call: the last check fails
  // CHECK-NEXT: original loop
  run("the last check fails", N * M - 1);
  // CHECK: call: the first check fails
  // CHECK-NEXT: original loop
  run("the first check fails", 0);
}
