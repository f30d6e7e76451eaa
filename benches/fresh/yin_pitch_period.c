// group: reuse
// Pitch period of overlapping frames, from the squared difference function normalized by its running mean.
#include "bench.h"

typedef struct {
  int window, hop, min_lag, max_lag;
  float *diff;
} Yin;

KERNEL void track_pitch(Yin *y, const float *x, int frames, int *period, float *dip) {
  for (int f = 0; f < frames; f++) {
    const float *frame = x + f * y->hop;
    for (int tau = 1; tau < y->max_lag; tau++) {
      y->diff[tau] = 0;
      for (int j = 0; j < y->window; j++) {
        float d = frame[j] - frame[j + tau];
        y->diff[tau] += d * d;
      }
    }
    float running = 0;
    for (int tau = 1; tau < y->max_lag; tau++) {
      running += y->diff[tau];
      y->diff[tau] *= tau / running;
    }
    int best = y->min_lag;
    for (int tau = best + 1; tau < y->max_lag; tau++)
      if (y->diff[tau] < y->diff[best]) best = tau;
    period[f] = best;
    dip[f] = y->diff[best];
  }
}

int main(int argc, char **argv) {
  Yin y = {opaque(800), opaque(160), opaque(32), opaque(320), NULL};
  int frames = opaque(40), n = frames * y.hop + y.window + y.max_lag;
  float *x = random_f32(n), *dip = calloc(frames, sizeof *dip);
  for (int i = 0; i < n; i++) x[i] = 0.2f * x[i] + (i % 173) / 173.0f - 0.6f;
  int *period = calloc(frames, sizeof *period);
  y.diff = calloc(y.max_lag, sizeof(float));
  TIME((void)0, track_pitch(&y, x, frames, period, dip));
  result_exact(period, frames);
  result_f32(dip, frames);
}
