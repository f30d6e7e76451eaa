// group: reuse
// Rebuilds a waveform from overlapping frames by weighted overlap-add, normalized by the summed squared window.
#include "bench.h"
#include <math.h>

KERNEL void overlap_add(float **frames, int num_frames, const float *window, int frame_len, int hop, float *audio,
                        float *weight) {
  int length = (num_frames - 1) * hop + frame_len;
  memset(audio, 0, length * sizeof(float));
  memset(weight, 0, length * sizeof(float));
  for (int f = 0; f < num_frames; f++)
    for (int i = 0; i < frame_len; i++) {
      audio[f * hop + i] += frames[f][i] * window[i];
      weight[f * hop + i] += window[i] * window[i];
    }
  for (int i = 0; i < length; i++)
    if (weight[i] > 1e-6f) audio[i] /= weight[i];
}

int main(int argc, char **argv) {
  int num_frames = opaque(1720), frame_len = opaque(1024), hop = opaque(256);
  int length = (num_frames - 1) * hop + frame_len;
  float **frames = malloc(num_frames * sizeof *frames), *window = malloc(frame_len * sizeof *window);
  for (int i = 0; i < frame_len; i++) window[i] = 0.5 - 0.5 * cos(2 * M_PI * i / frame_len);
  for (int f = 0; f < num_frames; f++) {
    frames[f] = random_f32(frame_len);
    for (int i = 0; i < frame_len; i++) frames[f][i] = (2 * frames[f][i] - 1) * window[i];
  }
  float *audio = malloc(length * sizeof *audio), *weight = malloc(length * sizeof *weight);
  TIME((void)0, overlap_add(frames, num_frames, window, frame_len, hop, audio, weight));
  result_f32(audio, length);
  result_f32(weight, length);
}
