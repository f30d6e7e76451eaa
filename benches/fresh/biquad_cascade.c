// group: stencil
// Cascade of biquad sections applied in place to each channel of interleaved audio.
#include "bench.h"

typedef struct {
  float b0, b1, b2, a1, a2;
} Biquad;

KERNEL void equalise(float *audio, size_t frames, unsigned channels, const Biquad *section,
                     unsigned sections) {
  for (unsigned c = 0; c < channels; c++)
    for (unsigned s = 0; s < sections; s++) {
      const Biquad q = section[s];
      float z1 = 0, z2 = 0;
      for (size_t i = 0; i < frames; i++) {
        float x = audio[i * channels + c], y = q.b0 * x + z1;
        z1 = q.b1 * x - q.a1 * y + z2;
        z2 = q.b2 * x - q.a2 * y;
        audio[i * channels + c] = y;
      }
    }
}

int main(int argc, char **argv) {
  size_t frames = opaque(96001);
  unsigned channels = opaque(6), sections = opaque(5);
  size_t n = frames * channels;
  Biquad *section = malloc(sections * sizeof *section);
  for (unsigned s = 0; s < sections; s++)
    section[s] = (Biquad){0.2f, 0.35f, 0.15f, -0.6f + 0.03f * s, 0.25f};
  float *input = random_f32(n), *audio = random_f32(n);
  TIME(memcpy(audio, input, n * sizeof *audio), equalise(audio, frames, channels, section, sections));
  result_f32(audio, n);
}
