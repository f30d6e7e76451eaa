// With any remark enabled, LLVM's SLP vectorizer crashes on this sum as a plain scalar chain.
// RUN: %clang -O2 -march=znver3 -Rpass=polyfold -mllvm -polyfold-force -mllvm -polyfold-disable=vectorize,jam \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: optimized this loop nest
unsigned short total;
short a[500][9], b[500][9], w[500][9];

void sum(void) {
  for (int i = 0; i < 500; i++)
    total = total + a[i][2] * 4 + a[i][0] + a[i][7] * w[i][7] + a[i][8] * w[i][8] + a[i][7] + a[i][0] * 2 + b[i][0] +
            b[i][0] * w[i][2] + b[i][1] * w[i][1];
}
