// group: reuse
// Short-time energy, Teager energy and zero-crossing count of overlapping frames of 16-bit speech.
#include "bench.h"

struct frame_features {
  int64_t energy, teager, crossings;
};

KERNEL void frame_features(const int16_t *pcm, int frames, int frame_len, int hop, struct frame_features *out) {
  for (int f = 0; f < frames; f++) {
    const int16_t *x = pcm + f * hop;
    int64_t energy = 0, teager = 0;
    int crossings = 0;
    for (int i = 1; i < frame_len - 1; i++) {
      energy += x[i] * x[i];
      teager += x[i] * x[i] - x[i - 1] * x[i + 1];
      if ((x[i] >= 0) != (x[i - 1] >= 0)) crossings++;
    }
    out[f].energy = energy;
    out[f].teager = teager;
    out[f].crossings = crossings;
  }
}

int main(int argc, char **argv) {
  int frames = opaque(6000), frame_len = opaque(480), hop = opaque(160), n = (frames - 1) * hop + frame_len;
  int16_t *pcm = random_i16(n, 20000);
  for (int i = 0; i < n; i++) pcm[i] -= 10000;
  struct frame_features *out = malloc(frames * sizeof *out);
  TIME((void)0, frame_features(pcm, frames, frame_len, hop, out));
  result_exact(out, frames);
}
