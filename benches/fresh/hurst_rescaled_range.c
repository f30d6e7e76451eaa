// group: idiom
// Mean rescaled range of a series at doubling block lengths, from which the Hurst exponent is fitted.
#include "bench.h"
#include <math.h>

KERNEL void rescaled_range(const double *x, int n, int shortest, int scales, double *rs) {
  for (int s = 0, len = shortest; s < scales; s++, len *= 2) {
    int blocks = n / len;
    rs[s] = 0;
    for (int b = 0; b < blocks; b++) {
      const double *block = x + b * len;
      double mean = 0;
      for (int i = 0; i < len; i++) mean += block[i];
      mean /= len;
      double walk = 0, low = 0, high = 0, squares = 0;
      for (int i = 0; i < len; i++) {
        double d = block[i] - mean;
        walk += d;
        squares += d * d;
        if (walk < low) low = walk;
        if (walk > high) high = walk;
      }
      rs[s] += (high - low) / sqrt(squares / len);
    }
    rs[s] /= blocks;
  }
}

int main(int argc, char **argv) {
  int n = opaque(100000), shortest = opaque(20), scales = opaque(11);
  double *x = random_f64(n), *rs = malloc(scales * sizeof *rs);
  TIME((void)0, rescaled_range(x, n, shortest, scales, rs));
  result_f64(rs, scales);
}
