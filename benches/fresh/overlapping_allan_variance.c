// group: reuse
// Overlapping Allan variance of a gyroscope record, from the means of adjacent clusters of each length.
#include "bench.h"

static double mean(const double *p, size_t n) {
  double s = 0;
  for (const double *end = p + n; p != end; p++) s += *p;
  return s / n;
}

KERNEL void allan(const double *rate, size_t n, const size_t *cluster, size_t count, double *avar) {
  for (size_t c = 0; c < count; c++) {
    size_t m = cluster[c], terms = n - 2 * m + 1;
    double total = 0;
    for (size_t i = 0; i < terms; i++) {
      double d = mean(rate + i + m, m) - mean(rate + i, m);
      total += d * d;
    }
    avar[c] = total / (2 * terms);
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(20000), count = opaque(8), cluster[] = {1, 2, 5, 10, 20, 50, 100, 200};
  double *rate = random_f64(n), *avar = calloc(count, sizeof *avar);
  TIME((void)0, allan(rate, n, cluster, count, avar));
  result_f64(avar, count);
}
