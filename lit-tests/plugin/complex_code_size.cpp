// Each part of a product of products has its rare path once, however often the formula names it.
// RUN: %clang -O3 -march=x86-64-v3 -Rpass=polyfold -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s
// RUN: test "$(grep -c 'call.*__mulsc3' %t.ll)" -lt 60
// CHECK: optimized this loop nest
#include <complex>

using Complex = std::complex<float>;

void squares(int n, int m, const Complex *a, const Complex *x, Complex *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (x[j].real() > 0) out[i] += a[j * n + i] * x[j] * x[j];
}
