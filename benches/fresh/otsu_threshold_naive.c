// group: reuse
// Between-class variance at every threshold of a 12-bit histogram, summing both classes each time.
#include "bench.h"

KERNEL int otsu(const int32_t *hist, int levels, double *between) {
  int best = 0;
  for (int t = 0; t < levels; t++) {
    int64_t below = 0, above = 0, mass_below = 0, mass_above = 0;
    for (int v = 0; v <= t; v++) {
      below += hist[v];
      mass_below += (int64_t)v * hist[v];
    }
    for (int v = t + 1; v < levels; v++) {
      above += hist[v];
      mass_above += (int64_t)v * hist[v];
    }
    between[t] = 0;
    if (below == 0 || above == 0) continue;
    double gap = (double)mass_below / below - (double)mass_above / above;
    between[t] = gap * gap * below * above;
    if (between[t] > between[best]) best = t;
  }
  return best;
}

int main(int argc, char **argv) {
  int levels = opaque(4096), threshold = 0;
  int32_t *hist = random_i32(levels, 2000);
  double *between = random_f64(levels);
  TIME((void)0, threshold = otsu(hist, levels, between));
  result_exact(&threshold, 1);
  result_f64(between, levels);
}
