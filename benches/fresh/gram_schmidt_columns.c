// group: nest
// QR factorization of a column-major matrix by modified Gram-Schmidt.
#include <math.h>

#include "bench.h"

#define A(i, j) a[(i) + (size_t)(j) * lda]
#define R(i, j) r[(i) + (size_t)(j) * n]

KERNEL void mgs(int m, int n, double *a, int lda, double *r) {
  int i, j, k;
  for (k = 0; k < n; k++) {
    double norm = 0;
    for (i = 0; i < m; i++) norm += A(i, k) * A(i, k);
    R(k, k) = sqrt(norm);
    for (i = 0; i < m; i++) A(i, k) /= R(k, k);
    for (j = k + 1; j < n; j++) {
      R(k, j) = 0;
      for (i = 0; i < m; i++) R(k, j) += A(i, k) * A(i, j);
      for (i = 0; i < m; i++) A(i, j) -= R(k, j) * A(i, k);
    }
  }
}

int main(int argc, char **argv) {
  int m = opaque(811), n = opaque(149), lda = opaque(816);
  double *initial = random_f64(lda * n), *a = random_f64(lda * n), *r = calloc(n * n, sizeof *r);
  TIME(memcpy(a, initial, sizeof *a * lda * n), mgs(m, n, a, lda, r));
  result_f64(a, lda * n);
  result_f64(r, n * n);
}
