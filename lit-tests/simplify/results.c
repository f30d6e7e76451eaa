// RUN: %same %s | FileCheck %s
// CHECK-COUNT-2: simplified a reduction from O(n²) to O(n)
// CHECK: from O(n³) to O(n)
// CHECK: from O(n³) to O(n²)
// CHECK-COUNT-4: from O(n²) to O(n)
#include "test.h"

#include "examples.inc"

DRIVER void run(int n, int m, int p) {
  for (int i = 0; i < EXAMPLES; i++) examples[i](p, new_unsigneds(p + 1), new_unsigneds(p * p + p));
}

int main(void) { each_shape(run); }
