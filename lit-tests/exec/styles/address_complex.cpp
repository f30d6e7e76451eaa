// Elements of `std::complex`. The flag removes the library call that rescues a product from NaN.
// RUN: %same %s -fcx-limited-range | FileCheck %s
#include <complex>

#include "test.h"

using Complex = std::complex<double>;

KERNEL void weighted_column_sums(int n, int m, Complex *sums, const Complex *a, const double *weights) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) sums[j] += a[i * m + j] * weights[i];
}

KERNEL void product(int n, int m, int p, Complex *c, const Complex *a, const Complex *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

DRIVER Complex *new_complex(int count) { return reinterpret_cast<Complex *>(new_doubles(2 * count)); }

DRIVER void run(int n, int m, int p) {
  weighted_column_sums(n, m, new_complex(m), new_complex(n * m), new_doubles(n));
  product(n, m, p, new_complex(n * m), new_complex(n * p), new_complex(p * m));
}

int main() { each_shape(run); }
