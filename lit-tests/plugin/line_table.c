// New instructions are traced to the nest, and to the call at which it was inlined.
// RUN: %clang -O2 -march=native -g -fverify-intermediate-code -Rpass=polyfold -fuse-ld=lld -shared %s -o %t 2>&1 \
// RUN:   | grep 'optimized this'
// RUN: llvm-dwarfdump --verify %t
// RUN: llvm-objdump -d %t | awk '/(mul|fmadd[0-9]+)pd/ && !found++ { print "0x" $1 }' | tr -d : \
// RUN:   | llvm-symbolizer --pretty-print --basenames --obj=%t | FileCheck %s

static void product(int n, double *c, const double *a, const double *b) {
  // CHECK: product at line_table.c:[[@LINE+1]]:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// CHECK-NEXT: (inlined by) square.polyfold at line_table.c:[[@LINE+1]]:
void square(int n, double *c, const double *a) { product(n, c, a, a); }
