// group: nest
// Log energy of each mel band in each frame, from an interleaved complex spectrum.
#include <math.h>

#include "bench.h"

KERNEL void log_mel(const float *spectrum, int frames, int bins, float *const *filter, int bands,
                    float *mel) {
  float power[bins];
  for (int t = 0; t < frames; t++, spectrum += 2 * bins) {
    for (int k = 0; k < bins; k++)
      power[k] = spectrum[2 * k] * spectrum[2 * k] + spectrum[2 * k + 1] * spectrum[2 * k + 1];
    for (int m = 0; m < bands; m++) {
      float energy = 0;
      for (int k = 0; k < bins; k++) energy += filter[m][k] * power[k];
      mel[m * frames + t] = log10f(fmaxf(energy, 1e-10f));
    }
  }
}

int main(int argc, char **argv) {
  int frames = opaque(751), bins = opaque(201), bands = opaque(80);
  float *spectrum = random_f32(2 * frames * bins), *mel = random_f32(bands * frames);
  float **filter = malloc(bands * sizeof *filter);
  for (int m = 0; m < bands; m++) filter[m] = random_f32(bins);
  TIME((void)0, log_mel(spectrum, frames, bins, filter, bands, mel));
  result_f32(mel, bands * frames);
}
