// A complex product calls the C library where both parts are NaNs, and may come back with infinities.
// RUN: %same --default %s | FileCheck %s
#include <cmath>
#include <complex>

#include "test.h"

template <class T> using Complex = std::complex<T>;

template <class T> KERNEL void multiply(int n, int m, const Complex<T> *a, const Complex<T> *x, Complex<T> *out) {
  // CHECK-COUNT-2: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}vectorized
  for (int i = 0; i < n; i++) {
    Complex<T> sum = 0;
    for (int j = 0; j < m; j++) sum += a[j * n + i] * x[j];
    out[i] = sum;
  }
}

template <class T> DRIVER void check(int n, int m, T *a, T *x) {
  for (int i = 0; i < n && m > 0; i += 5) a[2 * i] = INFINITY, a[2 * i + 1] = i % 2 ? NAN : INFINITY;
  if (m > 0) x[1] = 0;
  Complex<T> *out = (Complex<T> *)fenced(n * sizeof *out, PROT_NONE);
  multiply(n, m, (Complex<T> *)a, (Complex<T> *)x, out);
  for (int i = 0; i < n; i++) show_real(out[i].real()), show_real(out[i].imag());
}

DRIVER void run(int n, int m, int p) {
  check(n, m, new_floats(2 * n * m), new_floats(2 * m));
  check(n, m, new_doubles(2 * n * m), new_doubles(2 * m));
}

int main() { each_shape(run); }
