// group: nest
// Iterative proportional fitting of a three-way table of survey weights to its three margins.
#include "bench.h"

KERNEL void rake(int na, int nr, int ne, double w[na][nr][ne], const double *age, const double *region,
                 const double *education, int rounds) {
  while (rounds--) {
    for (int a = 0; a < na; a++) {
      double total = 0;
      for (int r = 0; r < nr; r++)
        for (int e = 0; e < ne; e++) total += w[a][r][e];
      for (int r = 0; r < nr; r++)
        for (int e = 0; e < ne; e++) w[a][r][e] *= age[a] / total;
    }
    for (int r = 0; r < nr; r++) {
      double total = 0;
      for (int a = 0; a < na; a++)
        for (int e = 0; e < ne; e++) total += w[a][r][e];
      for (int a = 0; a < na; a++)
        for (int e = 0; e < ne; e++) w[a][r][e] *= region[r] / total;
    }
    for (int e = 0; e < ne; e++) {
      double total = 0;
      for (int a = 0; a < na; a++)
        for (int r = 0; r < nr; r++) total += w[a][r][e];
      for (int a = 0; a < na; a++)
        for (int r = 0; r < nr; r++) w[a][r][e] *= education[e] / total;
    }
  }
}

static double *shares(int n) {
  double *p = random_f64(n), total = 0;
  for (int i = 0; i < n; i++) total += p[i] += 0.5;
  for (int i = 0; i < n; i++) p[i] /= total;
  return p;
}

int main(int argc, char **argv) {
  int na = opaque(73), nr = opaque(101), ne = opaque(19), rounds = opaque(10), size = na * nr * ne;
  double *seed = random_f64(size), *age = shares(na), *region = shares(nr), *education = shares(ne);
  void *w = malloc(size * sizeof(double));
  TIME(memcpy(w, seed, size * sizeof(double)), rake(na, nr, ne, w, age, region, education, rounds));
  result_f64(w, size);
}
