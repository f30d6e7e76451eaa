// group: nest
// Power at a bank of tone frequencies in each frame of 16-bit audio, by the Goertzel recurrence.
#include <math.h>

#include "bench.h"

KERNEL void goertzel(const int16_t *pcm, size_t frames, size_t len, const float *coef, size_t tones, float *power) {
  for (size_t f = 0; f < frames; f++, pcm += len)
    for (size_t k = 0; k < tones; k++) {
      float s1 = 0, s2 = 0;
      for (size_t i = 0; i < len; i++) {
        float s = pcm[i] / 32768.0f + coef[k] * s1 - s2;
        s2 = s1;
        s1 = s;
      }
      *power++ = s1 * s1 + s2 * s2 - coef[k] * s1 * s2;
    }
}

int main(int argc, char **argv) {
  size_t frames = opaque(600), len = opaque(205), tones = opaque(24);
  int16_t *pcm = random_i16(frames * len, 20000);
  for (size_t i = 0; i < frames * len; i++) pcm[i] -= 10000;
  float *coef = malloc(tones * sizeof *coef), *power = calloc(frames * tones, sizeof *power);
  for (size_t k = 0; k < tones; k++) coef[k] = 2 * cos(2 * M_PI * (600 + 95.0 * k) / 8000);
  TIME((void)0, goertzel(pcm, frames, len, coef, tones, power));
  result_f32(power, frames * tones);
}
