// group: nest
// Concordant and discordant pairs of two samples, counted for Kendall's rank correlation.
#include "bench.h"

KERNEL void kendall(const float *x, const float *y, size_t n, long counts[2]) {
  long concordant = 0, discordant = 0;
  for (size_t i = 1; i < n; i++)
    for (size_t j = 0; j < i; j++) {
      float s = (x[i] - x[j]) * (y[i] - y[j]);
      if (s > 0)
        concordant++;
      else if (s < 0)
        discordant++;
    }
  counts[0] = concordant;
  counts[1] = discordant;
}

int main(int argc, char **argv) {
  size_t n = opaque(4507);
  float *x = random_f32(n), *y = random_f32(n);
  long counts[2];
  TIME((void)0, kendall(x, y, n, counts));
  result_exact(counts, 2);
}
