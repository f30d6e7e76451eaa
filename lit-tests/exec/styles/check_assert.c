// Assertions on the subscripts. When one fails, exactly the earlier updates have happened.
// RUN: %same %s | FileCheck %s
#include <assert.h>
#include <setjmp.h>

#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b, int b_length) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) {
        assert(k * m + j < b_length);
        c[i * m + j] += a[i * p + k] * b[k * m + j];
      }
}

static jmp_buf failed;

// Replaces the C library's handler. As a weak symbol it stays an opaque call.
__attribute__((weak)) void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
  longjmp(failed, 1);
}

DRIVER void run(int n, int m, int p) {
  for (int missing = 0; missing <= MIN(1, p * m); missing++) {
    int length = p * m - missing;
    if (setjmp(failed)) printf(" failed");
    else product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(length), length);
  }
}

int main(void) { each_shape(run); }
