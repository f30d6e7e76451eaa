// group: nest
// Autocorrelation of each windowed speech frame up to the order of a linear predictor.
#include "bench.h"

KERNEL void analyze(const float *speech, const float *window, int frames, int length, int hop,
                    int order, float *scratch, double *r) {
  for (int f = 0; f < frames; f++) {
    for (int i = 0; i < length; i++) scratch[i] = speech[f * hop + i] * window[i];
    for (int lag = 0; lag <= order; lag++) {
      double sum = 0;
      for (int i = lag; i < length; i++) sum += (double)scratch[i] * scratch[i - lag];
      *r++ = sum;
    }
  }
}

int main(int argc, char **argv) {
  int frames = opaque(1501), length = opaque(401), hop = opaque(160), order = opaque(16);
  float *speech = random_f32(frames * hop + length), *window = random_f32(length);
  float *scratch = random_f32(length);
  double *r = random_f64(frames * (order + 1));
  TIME((void)0, analyze(speech, window, frames, length, hop, order, scratch, r));
  result_f64(r, frames * (order + 1));
}
