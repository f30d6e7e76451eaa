// Counts the basic blocks that each example runs at two sizes, and prints the power of n that explains the growth.
// RUN: %clang -O2 -I%S/../support -fsanitize-coverage=bb,no-prune,trace-pc %s -lm -o %t
// RUN: %t | FileCheck %s
// CHECK: 1 1 1 2 1 1 1 1 1
#include <math.h>

#include "test.h"

#include "examples.inc"

static volatile long blocks;
__attribute__((no_sanitize("coverage"))) void __sanitizer_cov_trace_pc(void) { blocks++; }

DRIVER double count(int example, long n) {
  unsigned *y = calloc(n + 1, sizeof *y), *x = calloc(n * n, sizeof *x);
  blocks = 0;
  examples[example](n, y, x);
  return blocks;
}

int main(void) {
  for (int i = 0; i < EXAMPLES; i++) printf("%.0f ", log2(count(i, 4000) / count(i, 1000)) / 2);
}
