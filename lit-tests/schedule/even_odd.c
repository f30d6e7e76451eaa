// RUN: echo '[p0] -> { S2[i] -> [0, -i] : i %% 2 = 0;' > %t.isl
// RUN: printf '  S2[i] -> [2, i] : i %%%% 2 = 1 };\r\n\r\n# The stores go between the two halves.\r\n{ S1[i] -> [1, i]; S0[] -> [-1]; S3[] -> [3] }' >> %t.isl
// RUN: %same %s -polyfold-schedule=%t.isl | FileCheck %s
// RUN: echo '{ S0[i] -> [0, i];' > %t.bad
// RUN: echo '  S1[i] -> [1, i +] }' >> %t.bad
// RUN: not %clang -O2 -I%S/../support -c %s -o %t.o -mllvm -polyfold-schedule=%t.bad 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: polyfold: {{.*}}.bad:2: expected an entry
#include "test.h"

KERNEL void halves(int *a, const int *b, long n) {
  // CHECK: :[[@LINE+1]]:{{.*}} followed the given schedule
  for (long i = 0; i < 2 * n; i++) {
    a[0] += b[i];
    a[i + 1] = 1;
  }
}

DRIVER void run(int n) { halves(new_ints(2 * n + 1), new_ints(2 * n), n); }

int main(void) { each_length(run); }
