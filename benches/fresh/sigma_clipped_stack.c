// group: nest
// Combines registered CCD exposures by the mean of the values within kappa standard deviations at each pixel.
#include "bench.h"
#include <math.h>

KERNEL void stack_frames(uint16_t *const *frames, int count, long pixels, double kappa, float *master) {
  for (long p = 0; p < pixels; p++) {
    double sum = 0, sum_sq = 0;
    for (int f = 0; f < count; f++) {
      double v = frames[f][p];
      sum += v;
      sum_sq += v * v;
    }
    double mean = sum / count, sigma = sqrt(fmax(sum_sq / count - mean * mean, 0));
    double kept_sum = 0;
    int kept = 0;
    for (int f = 0; f < count; f++)
      if (fabs(frames[f][p] - mean) <= kappa * sigma) {
        kept_sum += frames[f][p];
        kept++;
      }
    master[p] = kept ? kept_sum / kept : mean;
  }
}

int main(int argc, char **argv) {
  int count = opaque(21);
  long pixels = opaque(382 * 255);
  uint16_t **frames = malloc(count * sizeof *frames);
  for (int f = 0; f < count; f++) {
    frames[f] = malloc(pixels * sizeof **frames);
    for (long p = 0; p < pixels; p++) frames[f][p] = random_bits() % 300 ? 1000 + random_bits() % 200 : 60000;
  }
  float *master = malloc(pixels * sizeof *master);
  TIME((void)0, stack_frames(frames, count, pixels, 2.5, master));
  result_f32(master, pixels);
}
