// group: nest
// Weighted covariance matrix of observations held in rows, with the upper triangle mirrored.
#include "bench.h"

KERNEL void covariance(int n, int p, double x[n][p], const double w[n], double mean[p],
                       double cov[p][p]) {
  double total = 0;
  for (int i = 0; i < n; i++) total += w[i];
  for (int a = 0; a < p; a++) {
    mean[a] = 0;
    for (int i = 0; i < n; i++) mean[a] += w[i] * x[i][a];
    mean[a] /= total;
  }
  for (int a = 0; a < p; a++)
    for (int b = a; b < p; b++) {
      double s = 0;
      for (int i = 0; i < n; i++) s += w[i] * (x[i][a] - mean[a]) * (x[i][b] - mean[b]);
      cov[a][b] = cov[b][a] = s / total;
    }
}

int main(int argc, char **argv) {
  int n = opaque(1259), p = opaque(131);
  double *x = random_f64(n * p), *w = random_f64(n), *mean = random_f64(p), *cov = random_f64(p * p);
  TIME((void)0, covariance(n, p, (double (*)[p])x, w, mean, (double (*)[p])cov));
  result_f64(mean, p);
  result_f64(cov, p * p);
}
