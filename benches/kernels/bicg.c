// group: nest
// The two matrix-vector products of a BiCG step, in one pass over the matrix.
#include "bench.h"

KERNEL void bicg(int n, int m, const double *a, const double *p, const double *r, double *q, double *s) {
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < m; j++) {
      q[i] = q[i] + a[i * m + j] * p[j];
      s[j] = s[j] + r[i] * a[i * m + j];
    }
  }
}

int main(int argc, char **argv) {
  int n = opaque(2000), m = opaque(2000);
  double *a = random_f64(n * m), *p = random_f64(m), *r = random_f64(n), *q = random_f64(n), *s = random_f64(m);
  TIME(memset(s, 0, m * sizeof *s), bicg(n, m, a, p, r, q, s));
  result_f64(q, n);
  result_f64(s, m);
}
