// The real and imaginary parts are two sums over interleaved data, which is exact in any order.
// RUN: %same %s -ffast-math | FileCheck %s
#include <complex.h>

#include "test.h"

KERNEL float complex sum(int n, const float complex *a) {
  float complex total = 0.5f + 0.25f * I;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

KERNEL float complex dot(int n, const float complex *a, const float complex *b) {
  float complex total = 0.5f + 0.25f * I;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) total += a[i] * conjf(b[i]);
  return total;
}

DRIVER float complex *new_complex(int count) { return (float complex *)new_whole_floats(2 * count); }

DRIVER void show_complex(float complex value) {
  show_real(crealf(value));
  show_real(cimagf(value));
}

DRIVER void run(int n) {
  show_complex(sum(n, new_complex(n)));
  show_complex(dot(n, new_complex(n), new_complex(n)));
}

int main(void) { each_length(run); }
