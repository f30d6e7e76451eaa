// group: nest
// Sums the channels of an 8-bit radio spectrogram along the delay curve of each trial dispersion measure.
#include "bench.h"

KERNEL void dedisperse(const uint8_t *data, size_t stride, unsigned channels, const unsigned *delay, unsigned trials,
                       unsigned samples, uint32_t *series) {
  for (unsigned dm = 0; dm < trials; dm++)
    for (unsigned t = 0; t < samples; t++) {
      uint32_t sum = 0;
      for (unsigned c = 0; c < channels; c++) sum += data[c * stride + t + delay[dm * channels + c]];
      series[(size_t)dm * samples + t] = sum;
    }
}

int main(int argc, char **argv) {
  unsigned channels = opaque(192), trials = opaque(24), samples = opaque(3000);
  unsigned *delay = malloc(trials * channels * sizeof *delay);
  for (unsigned dm = 0; dm < trials; dm++)
    for (unsigned c = 0; c < channels; c++) {
      double ratio = 1500.0 / (1500 - 1.5 * c);
      delay[dm * channels + c] = (unsigned)(30 * dm * (ratio * ratio - 1));
    }
  size_t stride = samples + delay[trials * channels - 1];
  uint8_t *data = random_u8(channels * stride, 256);
  uint32_t *series = calloc(trials * samples, sizeof *series);
  TIME((void)0, dedisperse(data, stride, channels, delay, trials, samples, series));
  result_exact(series, trials * samples);
}
