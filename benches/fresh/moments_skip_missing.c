// group: idiom
// Mean and higher central moments of a column whose missing values are NaN.
#include <math.h>

#include "bench.h"

KERNEL long describe(const double *x, long n, double stats[4]) {
  long count = 0;
  double sum = 0, m2 = 0, m3 = 0, m4 = 0;
  for (long i = 0; i < n; i++)
    if (!isnan(x[i])) {
      sum += x[i];
      count++;
    }
  double mean = sum / count;
  for (long i = 0; i < n; i++) {
    if (isnan(x[i])) continue;
    double d = x[i] - mean;
    m2 += d * d;
    m3 += d * d * d;
    m4 += d * d * d * d;
  }
  stats[0] = mean;
  stats[1] = m2 / count;
  stats[2] = m3 / count;
  stats[3] = m4 / count;
  return count;
}

int main(int argc, char **argv) {
  long n = opaque(1700021), count = 0;
  double *x = random_f64(n), stats[4];
  for (long i = 0; i < n; i++) x[i] = random_bits() % 40 ? x[i] * x[i] : NAN;
  TIME((void)0, count = describe(x, n, stats));
  result_f64(stats, 4);
  result_exact(&count, 1);
}
