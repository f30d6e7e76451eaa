// group: nest
// Cholesky factor of a matrix of row pointers, giving up if it is not positive definite.
#include <math.h>

#include "bench.h"

KERNEL int cholesky(double **a, double **l, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) {
      double sum = a[i][j];
      for (int k = 0; k < j; k++) sum -= l[i][k] * l[j][k];
      if (i == j) {
        if (sum <= 0.0) return -1;
        l[i][i] = sqrt(sum);
      } else {
        l[i][j] = sum / l[j][j];
      }
    }
  }
  return 0;
}

int main(int argc, char **argv) {
  int n = opaque(433), status = 1;
  double **a = malloc(n * sizeof *a), **l = malloc(n * sizeof *l);
  double *factor = calloc(n * n, sizeof *factor);
  for (int i = 0; i < n; i++) {
    a[i] = random_f64(n);
    a[i][i] += n;
    l[i] = factor + i * n;
  }
  TIME((void)0, status = cholesky(a, l, n));
  result_exact(&status, 1);
  result_f64(factor, n * n);
}
