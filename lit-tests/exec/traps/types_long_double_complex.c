// Sums and products of long double and complex elements keep their padded stride, full precision and coupled parts.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void column_sums(long double *restrict out, const long double *restrict a, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[j] += a[i * n + j];
}
__attribute__((noinline))
double _Complex product(const double _Complex *z, int n) {
  double _Complex p = 1;
  for (int i = 0; i < n; i++) p *= z[i];
  return p;
}
__attribute__((noinline))
void spin(double _Complex *restrict out, const double _Complex *restrict z, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[i] += z[j] * z[i];
}

static long double a[201 * 201], sums[201];
static double _Complex z[201], out[201];
int main(void) {
  int sizes[] = {0, 1, 2, 13, 201};
  for (int i = 0; i < 201 * 201; i++) a[i] = mix(i) / 7.0L;
  for (int i = 0; i < 201; i++) z[i] = __builtin_complex(0.5 + mix(i) % 50 / 64.0, 0.3 - i % 5 * 0.2);
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    long double check = 0;
    column_sums(sums, a, n);
    spin(out, z, n);
    for (int j = 0; j < n; j++) check = check * 0.5L + sums[j];
    double _Complex p = product(z, n);
    printf("%d %La %La %a %a %llx\n", n, sums[0], check, __real__ p, __imag__ p, hash(out, sizeof out));
  }
}
