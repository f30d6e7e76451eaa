// group: nest
// Counts the pairs of heartbeat templates of lengths m and m + 1 that agree within a Chebyshev tolerance.
#include <math.h>

#include "bench.h"

KERNEL void count_matches(const double *rr, int n, int m, double tolerance, long *count) {
  long shorter = 0, longer = 0;
  for (int i = 0; i < n - m; i++)
    for (int j = i + 1; j < n - m; j++) {
      double dist = 0;
      for (int k = 0; k < m; k++) dist = fmax(dist, fabs(rr[i + k] - rr[j + k]));
      if (dist <= tolerance) {
        shorter++;
        if (fabs(rr[i + m] - rr[j + m]) <= tolerance) longer++;
      }
    }
  count[0] = shorter;
  count[1] = longer;
}

int main(int argc, char **argv) {
  int n = opaque(2400), m = opaque(3);
  double *rr = random_f64(n);
  long count[2];
  TIME((void)0, count_matches(rr, n, m, 0.07, count));
  result_exact(count, 2);
}
