// group: nest
// Derivatives along three axes inside each spectral element, from one small matrix.
#include "bench.h"

KERNEL void gradient(int elements, int n, double D[n][n], double u[][n][n][n], double ur[][n][n][n],
                     double us[][n][n][n], double ut[][n][n][n]) {
  for (int e = 0; e < elements; e++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
          double r = 0, s = 0, t = 0;
          for (int l = 0; l < n; l++) {
            r += D[i][l] * u[e][k][j][l];
            s += D[j][l] * u[e][k][l][i];
            t += D[k][l] * u[e][l][j][i];
          }
          ur[e][k][j][i] = r;
          us[e][k][j][i] = s;
          ut[e][k][j][i] = t;
        }
}

int main(int argc, char **argv) {
  int elements = opaque(701), n = opaque(9), size = elements * n * n * n;
  void *D = random_f64(n * n), *u = random_f64(size);
  void *ur = random_f64(size), *us = random_f64(size), *ut = random_f64(size);
  TIME((void)0, gradient(elements, n, D, u, ur, us, ut));
  result_f64(ur, size);
  result_f64(us, size);
  result_f64(ut, size);
}
