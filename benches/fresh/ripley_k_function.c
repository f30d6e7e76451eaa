// group: nest
// Ripley's K function of a point pattern on the unit torus, from a cumulated histogram of pair distances.
#include "bench.h"
#include <math.h>

typedef struct {
  double x, y;
} point;

KERNEL void ripley_k(const point *p, int n, double r_max, int bins, long *pairs, double *k) {
  for (int b = 0; b < bins; b++) pairs[b] = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double dx = fabs(p[i].x - p[j].x), dy = fabs(p[i].y - p[j].y);
      if (dx > 0.5) dx = 1 - dx;
      if (dy > 0.5) dy = 1 - dy;
      int b = (int)(sqrt(dx * dx + dy * dy) / r_max * bins);
      if (b < bins) pairs[b] += 2;
    }
  long within = 0;
  for (int b = 0; b < bins; b++) {
    within += pairs[b];
    k[b] = within / ((double)n * (n - 1));
  }
}

int main(int argc, char **argv) {
  int n = opaque(1500), bins = opaque(100);
  double *x = random_f64(n), *y = random_f64(n), *k = malloc(bins * sizeof *k);
  point *p = malloc(n * sizeof *p);
  for (int i = 0; i < n; i++) p[i] = (point){x[i], y[i]};
  long *pairs = malloc(bins * sizeof *pairs);
  TIME((void)0, ripley_k(p, n, 0.25, bins, pairs, k));
  result_exact(pairs, bins);
  result_f64(k, bins);
}
